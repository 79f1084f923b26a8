#!/usr/bin/env bash
# A Redis primary and REPLICAS replicas, each with an fsync before every reply.
source "$(dirname "$0")/common.sh"
bin=$cache/redis/bin
primary=16379

do_install() {
  [[ -x $bin/redis-server ]] && return
  command -v micromamba >/dev/null || fail "cannot find micromamba, which installs Redis from conda-forge"
  micromamba create -q -y -p "$cache/redis" -c conda-forge redis-server=8.8.0
}

node() {
  local port=$1
  shift
  mkdir "$RUN_DIR/$port"
  launch "redis-$port" "$bin/redis-server" --bind 127.0.0.1 --port "$port" --dir "$RUN_DIR/$port" \
    --save '' --appendonly yes --appendfsync always --auto-aof-rewrite-percentage 0 \
    --repl-diskless-sync-delay 0 --client-output-buffer-limit 'replica 0 0 0' "$@"
  retry listening "$port"
}

replicas_synced() {
  [[ $(printf 'SET ready 1\nWAITAOF 1 %s 100\n' "$REPLICAS" | "$bin/redis-cli" -h 127.0.0.1 -p $primary | tail -1) == "$REPLICAS" ]]
}

do_start() {
  node $primary
  for i in $(seq "$REPLICAS"); do node $((primary + i)) --replicaof 127.0.0.1 $primary; done
  retry replicas_synced
}

dispatch "$@"
