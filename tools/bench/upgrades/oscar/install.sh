#!/bin/sh
# sh install.sh old|new FOLDER: a release of django-oscar, with a small shop and its dashboard.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=/dev/null
. "$here/../python-app.sh"
cp "$here/shop.py" "$here/shop_urls.py" .
export DATABASE="$PWD/seed.db" DJANGO_SETTINGS_MODULE=shop
bin/python -m django migrate --verbosity 0
bin/python -m django shell <"$here/seed.py"
