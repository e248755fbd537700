# Runs Firefox until this shell's standard input ends, and replies with the address at which it listens.
# shellcheck shell=sh disable=SC2154

tr_become() {
  printf '%s' "$tr_preferences" >"$tr_profile/user.js"
  export TMPDIR="$tr_home" MOZ_CRASHREPORTER_DISABLE=1 MOZ_REMOTE_SETTINGS_DEVTOOLS=1
  TEACHREPLAY_JOB=$tr_mark.browser "$tr_browser" "$@" --profile "$tr_profile" </dev/null 2>&1 | {
    while IFS= read -r tr_line; do
      case $tr_line in
        *'WebDriver BiDi listening on '*) tr_reply "${tr_line##* }" ;;
        *) printf '%s\n' "$tr_line" >&2 ;;
      esac
    done
    tr_reply ended
  } &
  cat >/dev/null
  kill -KILL 0
}
