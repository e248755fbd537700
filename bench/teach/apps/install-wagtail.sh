#!/bin/sh
# Makes Wagtail's starter site in the folder $1, with one administrator and a few records.
set -eu

mkdir -p "$1"
cd "$1"
if [ ! -x bin/wagtail ]; then
  python3 -m venv --without-pip .
  python3 -m pip --python bin/python install --quiet --no-compile wagtail==8.1.1
fi
rm -rf site
mkdir site
bin/wagtail start demo site
cd site
cat >demo/settings/local.py <<'END'
import os

WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": os.environ["DATABASE"]}}
# An autosave and a click may write at once.
DATABASES["default"]["OPTIONS"] = {"transaction_mode": "IMMEDIATE"}
END

export DATABASE=unfinished.sqlite3
../bin/python manage.py migrate --verbosity 0
../bin/python manage.py shell --verbosity 0 --command '
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from home.models import HomePage
from wagtail.documents.models import Document
from wagtail.models import Collection

User.objects.create_superuser("editor", password="plum-kettle-42")
home = HomePage.objects.get()
for title in ["Opening hours", "Summer fair", "Old prices", "Volunteers"]:
    home.add_child(instance=HomePage(title=title)).save_revision().publish()
for name in ["Finance", "Legal"]:
    Collection.get_first_root_node().add_child(name=name)
for number, title in enumerate(["Annual report", "Floor plan", "Lease"]):
    Document.objects.create(title=title, file=ContentFile(b"text", name=f"scan{number}.txt"))
'
mv unfinished.sqlite3 ../seed.sqlite3
