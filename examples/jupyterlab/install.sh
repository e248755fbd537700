#!/bin/sh
# Installs JupyterLab into .app/ and prints the variable by which the suite finds it:
#   eval "$(examples/jupyterlab/install.sh)"
set -eu
app=$(cd "$(dirname "$0")" && pwd)/.app
python3 -m venv "$app" >&2
"$app/bin/pip" install --quiet --disable-pip-version-check 'jupyterlab==4.7.0' >&2
printf "export JUPYTER_BIN='%s'\n" "$(printf %s "$app/bin" | sed "s/'/'\\\\''/g")"
