#!/usr/bin/env bash
# One beanstalkd with a binlog, which is synced on every write.
source "$(dirname "$0")/common.sh"
server=$cache/beanstalkd/usr/bin/beanstalkd

# Unpacked, because installing the package would start a service.
do_install() {
  [[ -x $server ]] && return
  (cd "$cache" && apt-get -qq download beanstalkd && dpkg-deb -x beanstalkd_*.deb beanstalkd)
}

do_start() {
  mkdir "$RUN_DIR/binlog"
  launch beanstalkd "$server" -l 127.0.0.1 -p 11301 -b "$RUN_DIR/binlog" -f0
  retry listening 11301
}

dispatch "$@"
