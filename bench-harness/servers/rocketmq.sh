#!/usr/bin/env bash
# A RocketMQ name server and one SYNC_FLUSH broker.
source "$(dirname "$0")/common.sh"
home=$cache/rocketmq

do_install() {
  [[ -d $home/lib ]] ||
    mvn -q -B -f "$(dirname "$0")/rocketmq-server/pom.xml" dependency:copy-dependencies -DoutputDirectory="$home/lib"
}

do_start() {
  mkdir -p "$RUN_DIR/store/config"
  printf 'bindAddress=127.0.0.1\nlistenPort=19876\n' >"$RUN_DIR/namesrv.conf"
  cat >"$RUN_DIR/store/config/topics.json" <<'JSON'
{"topicConfigTable": {"timers": {"topicName": "timers", "readQueueNums": 1, "writeQueueNums": 1, "perm": 6}}}
JSON
  cat >"$RUN_DIR/broker.conf" <<CONF
brokerName=bench
bindAddress=127.0.0.1
brokerIP1=127.0.0.1
brokerIP2=127.0.0.1
listenPort=20911
namesrvAddr=127.0.0.1:19876
storePathRootDir=$RUN_DIR/store
flushDiskType=SYNC_FLUSH
timerPrecisionMs=10
timerPutMessageThreadNum=64
recallMessageEnable=true
messageIndexEnable=false
brokerFastFailureEnable=false
maxTransferCountOnMessageInMemory=500
diskMaxUsedSpaceRatio=95
CONF
  local java=(java -XX:+UseParallelGC -Duser.home="$RUN_DIR" -Drocketmq.home.dir="$home" -cp "$home/lib/*"
    --add-opens java.base/java.nio=ALL-UNNAMED --add-opens java.base/sun.nio.ch=ALL-UNNAMED
    --add-opens java.base/jdk.internal.ref=ALL-UNNAMED --add-opens java.base/jdk.internal.misc=ALL-UNNAMED)
  launch namesrv "${java[@]}" -Xmx256m -XX:TieredStopAtLevel=1 org.apache.rocketmq.namesrv.NamesrvStartup -c "$RUN_DIR/namesrv.conf"
  retry grep -q 'boot success' "$RUN_DIR/namesrv.log"
  launch broker "${java[@]}" -Xms2g -Xmx2g org.apache.rocketmq.broker.BrokerStartup -c "$RUN_DIR/broker.conf"
  retry grep -q 'boot success' "$RUN_DIR/broker.log"
}

dispatch "$@"
