# Finds the browsers of a computer. The runner sets tr_kind, tr_named and tr_headed first.
# shellcheck shell=sh disable=SC2154

# The program that the user has named for this kind of browser, if any.
tr_choice() {
  [ "$tr_kind" != firefox ] || set -- "$TEACHREPLAY_FIREFOX"
  for tr_program in "$tr_named" "$@" "$TEACHREPLAY_BROWSER"; do
    case ${tr_program##*/} in
      '') continue ;;
      *[Ff]irefox*) [ "$tr_kind" = firefox ] || continue ;;
      *) [ "$tr_kind" = chromium ] || [ "$tr_program" = "${1-}" ] || continue ;;
    esac
    printf '%s\n' "$tr_program"
    return
  done
  return 1
}

# Prints the path of each of these programs that is there.
tr_existing() {
  for tr_program in "$@"; do
    [ -d "$tr_program" ] || command -v "$tr_program"
  done
}

# Prints the browsers that are there, one on each line, the best first.
tr_browsers() {
  if tr_chosen=$(tr_choice); then
    tr_existing "$tr_chosen"
  elif [ "$tr_kind" = firefox ]; then
    tr_existing firefox-esr firefox /opt/firefox/firefox /Applications/Firefox.app/Contents/MacOS/firefox
  else
    set -- "${PLAYWRIGHT_BROWSERS_PATH:-$HOME/.cache/ms-playwright}" "$HOME/Library/Caches/ms-playwright"
    [ -n "$tr_headed" ] || tr_existing chromium-headless-shell chrome-headless-shell headless_shell
    tr_existing chromium chromium-browser google-chrome google-chrome-stable chrome microsoft-edge \
      /opt/google/chrome/chrome '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome' \
      /Applications/Chromium.app/Contents/MacOS/Chromium
    for tr_folder in "$@"; do
      [ -n "$tr_headed" ] || tr_existing "$tr_folder"/chromium_headless_shell-*/chrome-*/*headless?shell
      tr_existing "$tr_folder"/chromium-*/chrome-linux*/chrome "$tr_folder"/chromium-*/chrome-mac*/*.app/Contents/MacOS/*
    done
    tr_existing /snap/bin/chromium
  fi
}

# A snap has a /tmp of its own. If the first browser is one, this prints the folder that it shares with its user.
tr_snap_folder() {
  tr_browsers | {
    read -r tr_program || return
    case $tr_program in
      */snap/bin/*) ;;
      # Ubuntu's packages of these names are short scripts that start the snap.
      */chromium-browser | */firefox) head -c 4096 "$tr_program" | grep -q /snap/bin/ || return ;;
      *) return 1 ;;
    esac
    mkdir -p "$HOME/snap/$tr_kind/common" && printf '%s' "$HOME/snap/$tr_kind/common"
  }
}
