# One worker's shell on a computer. It runs the worker's commands and owns all that they start: when its standard
# input ends, because the runner is done or dead, it ends those processes and removes its folder.
#
# The runner sets tr_token and tr_limit, and sends search.sh, first. Each reply ends with a line that begins with the token.
# shellcheck shell=sh disable=SC2154

tr_root=$(tr_snap_folder) || tr_root=${TMPDIR:-/tmp}
tr_root=${tr_root%/}/teachreplay-$tr_token
tr_setsid=$(command -v setsid)
tr_port=

tr_reply() { printf '\n%s %s\n' "$tr_token" "$*"; }

# Prints the ids of the processes that have $1 in their environment.
tr_marked() {
  if [ -e /proc/self/environ ]; then
    # With -F, BusyBox would read no further than the first variable.
    grep -l "$1" /proc/[0-9]*/environ | cut -d/ -f3
  else
    # The mark comes on awk's input, or else ps would find it among awk's arguments.
    { echo "$1"; ps -AEww -o pid= -o command=; } | awk 'NR == 1 { mark = $0; next } index($0, mark) { print $1 }'
  fi
}

# Signals the jobs whose names begin with $2: by process group, and by the mark in the environment of what has left
# its group. Succeeds if a marked process was alive.
tr_signal() {
  # Listed first, so that what a process starts in order to clean up is left alone.
  tr_pids=$(tr_marked "TEACHREPLAY_JOB=$tr_token.$2")
  for tr_file in "$tr_root/jobs/$2"*; do
    read -r tr_pid <"$tr_file" && kill "-$1" "-$tr_pid"
  done
  tr_found=1
  for tr_pid in $tr_pids; do
    kill "-$1" "$tr_pid" && tr_found=0
  done
  return $tr_found
}

# Asks those jobs to end, and gives them up to two seconds.
tr_stop() {
  tr_rounds=0
  if tr_signal TERM "$1"; then
    while [ $tr_rounds -lt 200 ] && tr_signal CONT "$1"; do
      sleep 0.01
      tr_rounds=$((tr_rounds + 1))
    done
  fi
  for tr_file in "$tr_root/jobs/$1"*; do
    read -r tr_pid <"$tr_file" && kill -KILL "-$tr_pid"
  done
  [ $tr_rounds -lt 200 ] || tr_signal KILL "$1"
}

tr_remove() { rm -rf "$@" || { chmod -R u+rwx "$@"; rm -rf "$@"; }; }

tr_cleanup() {
  trap '' HUP INT TERM PIPE
  for tr_file in "$tr_root/browser" "$tr_root/lent-browser"; do
    read -r tr_pid <"$tr_file" && kill -KILL "-$tr_pid"
  done
  tr_stop ''
  cd /
  tr_remove "$tr_root" ${tr_port:+"$tr_port"}
}

# Ends the jobs of the last suite, and begins the work folder $1.
tr_enter() {
  [ -z "$tr_work" ] || { tr_stop s; rm -f "$tr_root/jobs/s"*; tr_remove "$tr_work"; }
  tr_work=$tr_root/$1
  mkdir "$tr_work" 2>&1
  tr_reply $?
}

# Claims port $1 against other workers and runs on this machine.
tr_claim() {
  [ -z "$tr_port" ] || rmdir "$tr_port"
  tr_port=/tmp/teachreplay-port-$1
  mkdir "$tr_port" || tr_port=
  tr_reply "$tr_port"
}

# Starts $tr_script as job $1, and waits for it. Its output goes to files, so that a child which it leaves behind
# holds no pipe of ours.
tr_job() {
  tr_out=$tr_root/io/$1
  cd "$tr_work" 2>"$tr_out.err" || return 126
  [ -n "$tr_setsid" ] || set -m
  export TEACHREPLAY_JOB="$tr_token.$1"
  if [ -z "$tr_values" ]; then
    $tr_setsid sh -c "$tr_script" </dev/null >>"$tr_out.out" 2>>"$tr_out.${2:-err}" &
  else
    printf %s "$tr_values" |
      $tr_setsid sh -c "eval \"\$(cat)\"; $tr_script" >>"$tr_out.out" 2>>"$tr_out.${2:-err}" &
  fi
  unset TEACHREPLAY_JOB
  echo $! >"$tr_root/jobs/$1"
  wait $!
  tr_code=$?
  # The number of a group that is gone may be given to a stranger.
  kill -0 "-$!" || : >"$tr_root/jobs/$1"
  return $tr_code
}

# Runs a job, and replies with its standard output, and then with its standard error and exit code.
tr_run() {
  tr_job "$1"
  tr_code=$?
  [ ! -s "$tr_out.out" ] || head -c $((tr_limit + 1)) "$tr_out.out"
  if [ -e "$tr_out.cut" ]; then tr_reply cut; else tr_reply whole; fi
  [ ! -s "$tr_out.err" ] || tail -c 65536 "$tr_out.err"
  tr_reply $tr_code
  if [ -s "$tr_root/jobs/$1" ]; then rm -f "$tr_out."*; else rm -f "$tr_out."* "$tr_root/jobs/$1"; fi
}

# Keeps a job that prints without end from filling the disk.
tr_trim() {
  for tr_file in "$tr_root/io/$1.out" "$tr_root/io/$1.err"; do
    if [ "$(wc -c <"$tr_file")" -gt "$tr_limit" ]; then
      case $tr_file in *.out) : >"$tr_root/io/$1.cut" ;; esac
      : >"$tr_file"
    fi
  done
}

# Replies with a file's content. It is missing only if the nearest folder above it can be searched.
tr_read() {
  if [ -f "$1" ]; then
    cat "$1"
    tr_reply $?
  elif [ -e "$1" ]; then
    tr_reply other
  else
    tr_file=$1
    while tr_file=${tr_file%/*} && [ ! -e "$tr_file/" ]; do :; done
    if [ -x "$tr_file/" ]; then tr_reply missing; else tr_reply 1; fi
  fi
}

# Prints the paths of the files under the folder $1, each ended by a NUL.
tr_list() {
  if [ -d "$1" ]; then
    (cd "$1" && find -L . -type f -print0) </dev/null
    tr_reply $?
  elif [ -e "$1" ]; then
    tr_reply file
  else
    tr_reply missing
  fi
}

# Replies with the path that the link $1 leads to in the end. Not every readlink has -f.
tr_follow() {
  tr_file=$1
  tr_rounds=0
  while [ -L "$tr_file" ] && [ $((tr_rounds += 1)) -le 40 ] && tr_next=$(readlink "$tr_file"); do
    case $tr_next in /*) tr_file=$tr_next ;; *) tr_file=${tr_file%/*}/$tr_next ;; esac
  done
  tr_reply "$tr_file"
}

exec 2>/dev/null
if tr_error=$(mkdir -m 700 "$tr_root" 2>&1 && mkdir "$tr_root/jobs" "$tr_root/io" "$tr_root/downloads" 2>&1); then
  trap tr_cleanup EXIT
  trap 'exit 1' HUP INT TERM PIPE
  tr_work=
  tr_reply "$tr_root"
else
  tr_reply "$tr_error"
fi
