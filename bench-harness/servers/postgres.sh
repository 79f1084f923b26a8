#!/usr/bin/env bash
# One PostgreSQL server with fsync and synchronous_commit on, for db-scheduler and Quartz.
# It needs root, to become the user postgres.
source "$(dirname "$0")/common.sh"
as_postgres=(setpriv --reuid postgres --regid postgres --clear-groups)

do_install() {
  dpkg -s postgresql >/dev/null 2>&1 || apt-get install -y -qq postgresql
}

do_start() {
  local bin data=$RUN_DIR/data
  bin=$(pg_config --bindir)
  chmod go+x "$RUN_DIR"
  install -d -o postgres -m 700 "$data"
  cd "$data"
  "${as_postgres[@]}" "$bin/initdb" -D "$data" -U bench -A trust --locale=C --no-sync >"$RUN_DIR/initdb.log"
  sync -f "$data"
  launch postgres "${as_postgres[@]}" "$bin/postgres" -D "$data" -h 127.0.0.1 -p 15432 -k '' \
    -c fsync=on -c synchronous_commit=on -c shared_buffers=2GB -c max_wal_size=8GB \
    -c random_page_cost=1.1 -c jit=off -c autovacuum_naptime=5s
  retry "$bin/pg_isready" -h 127.0.0.1 -p 15432 -U bench -d postgres
}

dispatch "$@"
