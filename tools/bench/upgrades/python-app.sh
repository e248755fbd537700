# shellcheck shell=sh disable=SC2154
# For an app's install.sh, which sets `here`: installs the release $1 (old or new) in the folder $2, and goes there.
# old.txt and new.txt pin every package. OLD_PYTHON names a Python 3.8, and NEW_PYTHON a Python 3.11.
case $1 in
old) python=${OLD_PYTHON:-python3.8} ;;
new) python=${NEW_PYTHON:-python3} ;;
esac
cd "$2" || exit
"$python" -m venv .
bin/pip install --quiet --disable-pip-version-check --no-deps --requirement "$here/$1.txt"
