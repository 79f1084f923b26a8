# shellcheck shell=bash
# Sourced by the server scripts, which define do_install and do_start and end with: dispatch "$@"
# Servers are started in a sandbox, and end with it. RUN_DIR holds that run's data and logs.
set -euo pipefail
cache=${XDG_CACHE_HOME:-$HOME/.cache}/tickwell-bench

fail() {
  echo "$1" >&2
  exit 1
}

# launch NAME COMMAND...: starts a server in the background.
launch() {
  local name=$1
  shift
  "$@" >"$RUN_DIR/$name.log" 2>&1 &
}

# retry COMMAND...: waits up to a minute for the command to succeed.
retry() {
  for _ in $(seq 600); do
    if "$@" >/dev/null 2>&1; then return; fi
    sleep 0.1
  done
  fail "timed out: $*"
}

listening() { (exec 3<>"/dev/tcp/127.0.0.1/$1"); }

dispatch() {
  case ${1:-} in
    install)
      mkdir -p "$cache"
      do_install
      ;;
    start)
      # Some of these servers listen on every interface, whatever they are told.
      [[ $(grep -c : /proc/net/dev) == 1 ]] || fail "start the peers through bench/compare"
      do_start
      ;;
    *) fail "usage: $0 install|start" ;;
  esac
}
