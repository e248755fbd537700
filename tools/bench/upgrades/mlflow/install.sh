#!/bin/sh
# sh install.sh old|new FOLDER: a release of MLflow, with a few experiments, runs and models.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
case $1 in
old) pins='mlflow==1.30.1 numpy==1.26.4 setuptools==69.5.1' ;;
new) pins='mlflow==3.6.0 SQLAlchemy==2.0.44' ;;
esac
cd "$2"
python3 -m venv .
# shellcheck disable=SC2086
bin/pip install --quiet --disable-pip-version-check $pins
MLFLOW_DISABLE_TELEMETRY=true bin/python "$here/seed.py" "sqlite:///$2/seed.db"
