#!/bin/sh
# sh install.sh old|new FOLDER: a release of Flask-AppBuilder, with an address book and a few users.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=/dev/null
. "$here/../python-app.sh"
cp "$here/book.py" .
DATABASE="$PWD/seed.db" bin/python book.py seed
