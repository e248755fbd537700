#!/bin/sh
# sh install.sh old|new FOLDER: a release of django-oscar, with a small shop and its dashboard.
# old.txt and new.txt pin every package. OLD_PYTHON names a Python 3.8, and NEW_PYTHON a Python 3.11.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
case $1 in
old) python=${OLD_PYTHON:-python3.8} ;;
new) python=${NEW_PYTHON:-python3} ;;
esac
cd "$2"
"$python" -m venv .
bin/pip install --quiet --disable-pip-version-check --no-deps --requirement "$here/$1.txt"
cp "$here/shop.py" "$here/shop_urls.py" .
export DATABASE="$PWD/seed.db" DJANGO_SETTINGS_MODULE=shop
bin/python -m django migrate --verbosity 0
bin/python -m django shell <"$here/seed.py"
