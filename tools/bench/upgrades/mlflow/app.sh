#!/bin/sh
# sh app.sh start | reset. The reset goes through SQLite, as the server keeps the file open.
set -eu
case $1 in
start)
  export MLFLOW_DISABLE_TELEMETRY=true PATH="${RELEASE:?}/bin:$PATH"
  exec mlflow server --backend-store-uri "sqlite:///$PWD/app.db" --default-artifact-root "$PWD/artifacts" --workers 1 --port "$PORT"
  ;;
reset) python3 -c 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).backup(sqlite3.connect("app.db"))' "${RELEASE:?}/seed.db" ;;
esac
