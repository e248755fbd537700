#!/bin/sh
# Installs Gitea and PostgreSQL from conda-forge into .app/, unless they are there. It needs micromamba.
set -eu
umask 022
app=$(cd "$(dirname "$0")" && pwd)/.app

# install NAME VERSION [OPTION...]
install() {
  name=$1 version=$2
  shift 2
  [ ! -e "$app/$name/installed-$version" ] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "error: micromamba is not on PATH; it is needed to install $name" >&2
    exit 2
  fi
  echo "installing $name $version" >&2
  rm -rf "${app:?}/$name"
  micromamba create --quiet --yes --prefix "$app/$name" --channel conda-forge "$@" "$name=$version" >&2
  touch "$app/$name/installed-$version"
}

install gitea 1.25.5 --no-deps
install postgresql 18.6
