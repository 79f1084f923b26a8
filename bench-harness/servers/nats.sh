#!/usr/bin/env bash
# A three-node JetStream cluster that syncs every write.
source "$(dirname "$0")/common.sh"
server=$cache/nats/usr/sbin/nats-server

# Schedules need 2.12 and Debian 12 has 2.9, so unpack Debian unstable's package.
# apt gets its own state directory: the system's sources and packages stay as they are.
do_install() {
  [[ -x $server ]] && return
  local dir=$cache/apt mirror
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
  mkdir -p "$dir"/{lists/partial,cache,none}
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" >"$dir/sources.list"
  local apt=(apt-get -qq -o "Dir::Etc::sourcelist=$dir/sources.list" -o "Dir::Etc::sourceparts=$dir/none"
    -o "Dir::State::lists=$dir/lists" -o "Dir::Cache=$dir/cache")
  (cd "$dir" && "${apt[@]}" update && "${apt[@]}" download nats-server && dpkg-deb -x nats-server_*.deb "$cache/nats")
}

do_start() {
  for i in 1 2 3; do
    cat >"$RUN_DIR/$i.conf" <<CONF
server_name: "1422$i"
listen: "127.0.0.1:1422$i"
jetstream { store_dir: "$RUN_DIR/$i", sync_interval: "always" }
cluster {
  name: bench
  listen: "127.0.0.1:1622$i"
  routes: ["nats://127.0.0.1:16221", "nats://127.0.0.1:16222", "nats://127.0.0.1:16223"]
}
CONF
    launch "nats-$i" "$server" -c "$RUN_DIR/$i.conf"
  done
  retry grep -qE 'new (JetStream cluster )?metadata leader|JetStream cluster metadata leader' "$RUN_DIR"/nats-*.log
}

dispatch "$@"
