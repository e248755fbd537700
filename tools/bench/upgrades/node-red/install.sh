#!/bin/sh
# sh install.sh old|new FOLDER: a release of Node-RED.
set -eu
case $1 in
old) version=0.19.6 ;;
new) version=4.1.0 ;;
esac
npm install --prefix "$2" --silent --no-audit --no-fund --ignore-scripts --omit=optional "node-red@$version"
