#!/bin/sh
# Installs a release of Django into .app/ and prints the variable by which the suite finds it:
#   eval "$(examples/django/install.sh)"           the release that the skill was written for
#   eval "$(examples/django/install.sh 5.2.20)"    one that breaks it
set -eu
version=${1:-4.2.30}
app=$(cd "$(dirname "$0")" && pwd)/.app/$version
python3 -m venv "$app" >&2
"$app/bin/pip" install --quiet --disable-pip-version-check "django==$version" >&2
printf "export DJANGO_BIN='%s'\n" "$(printf %s "$app/bin" | sed "s/'/'\\\\''/g")"
