#!/bin/sh
# sh app.sh start | reset
set -eu
case $1 in
start) DATABASE="$PWD/site.db" PYTHONPATH="${RELEASE:?}" exec "$RELEASE/bin/python" -m django runserver --settings shop --noreload "127.0.0.1:$PORT" ;;
reset) "${RELEASE:?}/bin/python" -c 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).backup(sqlite3.connect("site.db"))' "$RELEASE/seed.db" ;;
esac
