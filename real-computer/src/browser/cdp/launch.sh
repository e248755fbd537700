# Becomes the browser, with the DevTools pipe on this shell's standard input and output. So the browser needs
# no port, and ends when the runner does.
# shellcheck shell=sh disable=SC2154

tr_become() {
  [ "$(id -u)" != 0 ] || set -- --no-sandbox "$@"
  # A PDF is a download, as it is in the headless shell, which has no viewer.
  mkdir "$tr_profile/Default"
  echo '{"plugins":{"always_open_pdf_externally":true}}' >"$tr_profile/Default/Preferences"
  export TMPDIR="$tr_home"
  # The browser makes a socket there, whose path may not pass 104 bytes.
  if [ ${#TMPDIR} -gt 55 ]; then
    case $tr_browser in /*) ;; *) tr_browser=$PWD/$tr_browser ;; esac
    cd "$tr_home" && TMPDIR=.
  fi
  # shellcheck disable=SC2086
  exec "$tr_browser" "$@" --user-data-dir="$tr_profile" $TEACHREPLAY_BROWSER_ARGS 3<&0 4>&1 </dev/null >&2
}
