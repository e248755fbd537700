#!/bin/sh
# sh install.sh old|new FOLDER: a release of Label Studio, with a user and a few projects.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=/dev/null
. "$here/../python-app.sh"
cp "$here/studio.py" "$here/studio_settings.py" .
DATABASE="$PWD/seed.db" bin/python studio.py migrate --verbosity 0
DATABASE="$PWD/seed.db" bin/python studio.py shell <"$here/seed.py"
