# Starts the browser with the number tr_number among those that search.sh finds, by the driver's own tr_become.
#
# The runner sets tr_token, tr_home, tr_mark, tr_profile, tr_role, tr_number and the browser's arguments first.
# shellcheck shell=sh disable=SC2154

tr_reply() { printf '\n%s %s\n' "$tr_token" "$*"; }

# Finds the display that this machine shows, or else starts one that nobody sees.
tr_display() {
  [ -z "$DISPLAY$WAYLAND_DISPLAY" ] && [ "$(uname)" != Darwin ] || return 0
  if [ -O /tmp/.X11-unix/X0 ] && xset -display :0 q >/dev/null; then
    export DISPLAY=:0
    return
  fi
  [ "$tr_headed" = anywhere ] && command -v Xvfb >/dev/null && rm -f "$tr_home/display" && mkfifo "$tr_home/display" || return 1
  TEACHREPLAY_JOB=$tr_mark.display $(command -v setsid) Xvfb -displayfd 3 -nolisten tcp -screen 0 1440x1000x24 \
    3>"$tr_home/display" </dev/null >/dev/null &
  read -r tr_screen <"$tr_home/display" && export DISPLAY=":$tr_screen"
}

tr_launch() {
  exec 2>"$tr_home/browser.log"
  tr_browser=$(tr_browsers | awk -v number="$tr_number" '!seen[$0]++ && ++count == number')
  [ -n "$tr_browser" ] || { tr_reply "missing $(tr_choice)"; return; }
  if [ -z "$tr_headed" ]; then
    set -- --headless "$@"
  else
    tr_display || { tr_reply no-display; return; }
  fi
  mkdir -p "$tr_profile"
  echo $$ >"$tr_home/$tr_role"
  tr_reply "started $tr_browser"
  tr_become "$@"
}

tr_launch "$@"; exit
