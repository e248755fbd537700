#!/bin/sh
# sh install.sh old|new FOLDER: a release of TiddlyWiki.
set -eu
case $1 in
old) version=5.1.19 ;;
new) version=5.3.8 ;;
esac
npm install --prefix "$2" --silent --no-audit --no-fund --ignore-scripts "tiddlywiki@$version"
