#!/bin/sh
# sh install.sh old|new FOLDER: a release of Label Studio, with a user and a few projects.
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
cp "$here/studio.py" "$here/studio_settings.py" .
DATABASE="$PWD/seed.db" bin/python studio.py migrate --verbosity 0
DATABASE="$PWD/seed.db" bin/python studio.py shell <"$here/seed.py"
