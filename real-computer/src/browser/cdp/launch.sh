# Becomes the browser, with the DevTools pipe on this shell's standard input and output. So the browser listens on
# no port, and ends when the runner does.
#
# The runner sets tr_token, tr_home, tr_mark, tr_profile, tr_browser, tr_headed and the browser's arguments first.
# shellcheck shell=sh disable=SC2154

tr_reply() { printf '\n%s %s\n' "$tr_token" "$*"; }

tr_find() {
  if [ -n "$tr_browser" ]; then
    command -v "$tr_browser" >/dev/null && [ ! -d "$tr_browser" ]
    return
  fi
  [ -n "$tr_headed" ] || for tr_browser in chromium-headless-shell chrome-headless-shell headless_shell; do
    command -v "$tr_browser" >/dev/null && return
  done
  for tr_browser in chromium chromium-browser google-chrome google-chrome-stable chrome microsoft-edge \
    /snap/bin/chromium /opt/google/chrome/chrome \
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome' /Applications/Chromium.app/Contents/MacOS/Chromium; do
    command -v "$tr_browser" >/dev/null && return
  done
  tr_browser=
  return 1
}

# Finds the display that this machine shows, or else starts one that nobody sees.
tr_display() {
  [ -z "$DISPLAY$WAYLAND_DISPLAY" ] && [ "$(uname)" != Darwin ] || return 0
  if [ -O /tmp/.X11-unix/X0 ] && xset -display :0 q >/dev/null; then
    export DISPLAY=:0
    return
  fi
  [ "$tr_headed" = anywhere ] && command -v Xvfb >/dev/null && mkfifo "$tr_home/display" || return 1
  TEACHREPLAY_JOB=$tr_mark.display $(command -v setsid) Xvfb -displayfd 3 -nolisten tcp -screen 0 1440x1000x24 \
    3>"$tr_home/display" </dev/null >/dev/null &
  read -r tr_number <"$tr_home/display" && export DISPLAY=":$tr_number"
}

tr_launch() {
  exec 2>>"$tr_home/browser.log"
  tr_browser=${tr_browser:-$TEACHREPLAY_BROWSER}
  tr_find || { tr_reply "missing $tr_browser"; return; }
  if [ -z "$tr_headed" ]; then
    set -- --headless --hide-scrollbars "$@"
  else
    tr_display || { tr_reply no-display; return; }
  fi
  [ "$(id -u)" != 0 ] || set -- --no-sandbox "$@"
  # A PDF is a download, as it is in the headless shell, which has no viewer.
  mkdir -p "$tr_profile/Default"
  echo '{"plugins":{"always_open_pdf_externally":true}}' >"$tr_profile/Default/Preferences"
  echo $$ >"$tr_home/browser"
  tr_reply started
  # shellcheck disable=SC2086
  TMPDIR=$tr_home exec "$tr_browser" "$@" $TEACHREPLAY_BROWSER_ARGS 3<&0 4>&1 </dev/null >&2
}

tr_launch "$@"; exit
