#!/bin/sh
# Installs Roundup into .app/ and prints the variable by which the suite finds it:
#   eval "$(examples/roundup/install.sh)"
set -eu
app=$(cd "$(dirname "$0")" && pwd)/.app
python3 -m venv "$app" >&2
"$app/bin/pip" install --quiet --disable-pip-version-check 'roundup==2.6.0' >&2
printf "export ROUNDUP_BIN='%s'\n" "$(printf %s "$app/bin" | sed "s/'/'\\\\''/g")"
