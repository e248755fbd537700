#!/bin/sh
# sh app.sh start | reset
set -eu
case $1 in
start) DATABASE="$PWD/site.db" exec "${RELEASE:?}/bin/python" "$RELEASE/mysite/manage.py" runserver --noreload "127.0.0.1:$PORT" ;;
reset) cp "${RELEASE:?}/seed.db" site.db ;;
esac
