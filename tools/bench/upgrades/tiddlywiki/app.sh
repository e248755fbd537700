#!/bin/sh
# sh app.sh start | list. It keeps its notes in memory, so only a new start resets it.
set -eu
tiddlywiki="${RELEASE:?}/node_modules/tiddlywiki/tiddlywiki.js"
case $1 in
start)
  node "$tiddlywiki" wiki --init server >/dev/null
  mkdir -p wiki/tiddlers
  for title in Garden Heating Lights; do
    printf 'title: %s\ntype: text/vnd.tiddlywiki\n\nAll about the %s.' "$title" "$title" >"wiki/tiddlers/$title.tid"
  done
  exec node "$tiddlywiki" wiki --listen "port=$PORT"
  ;;
list) # the lines of each note, behind the name of its file
  cd wiki/tiddlers
  grep -H . ./[!$]*.tid | cut -c3-
  ;;
esac
