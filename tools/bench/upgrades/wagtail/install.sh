#!/bin/sh
# sh install.sh old|new FOLDER: a release of Wagtail, with a site that has an editor and a few pages.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
case $1 in
old) pins='wagtail==2.15.6 Django==3.2.25' ;;
new) pins='wagtail==7.0.3 Django==5.2.7' ;;
esac
cd "$2"
python3 -m venv .
# shellcheck disable=SC2086
bin/pip install --quiet --disable-pip-version-check $pins
bin/wagtail start mysite
cd mysite
cat >>mysite/settings/dev.py <<'PY'
import os
DATABASES["default"]["NAME"] = os.environ["DATABASE"]
MEDIA_ROOT = os.path.join(os.path.dirname(os.environ["DATABASE"]), "media")
SESSION_ENGINE = "django.contrib.sessions.backends.signed_cookies"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
PY
export DATABASE="$2/seed.db"
../bin/python manage.py migrate --verbosity 0
../bin/python manage.py shell <"$here/seed.py"
