package io.tickwell.cli.text;

import com.google.common.collect.ImmutableList;
import com.google.protobuf.Timestamp;
import io.tickwell.protocol.Times;
import io.tickwell.v1.GetClusterResponse;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The cluster's status for people, and the wording that all answers share. */
public final class Answers {
  /** Nodes take clocks that are this close to agree. */
  private static final Duration CLOCK_NOISE = Duration.ofMillis(50);

  private Answers() {}

  /** Such as {@code 1 task} and {@code 2 tasks}. */
  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  public static List<String> cluster(GetClusterResponse cluster) {
    Columns nodes = new Columns();
    nodes.add("NODE", "ADDRESS", "STATE", "VERSION", "CLOCK");
    for (GetClusterResponse.Node node : cluster.getNodesList()) {
      nodes.add(
          node.getId(), node.getAddress(), state(node), orNone(node.getVersion()), clock(node));
    }
    Columns shards = new Columns();
    shards.add("SHARD", "LEADER", "TERM", "REPLICAS");
    for (GetClusterResponse.Shard shard : cluster.getShardsList()) {
      shards.add(
          shard.getId(),
          orNone(shard.getLeader()),
          shard.getTerm(),
          String.join(",", shard.getReplicasList()));
    }
    String id = cluster.getClusterId().isEmpty() ? "not formed yet" : cluster.getClusterId();
    return ImmutableList.<String>builder()
        .add("Cluster " + id + ", as " + cluster.getNodeId() + " sees it", "")
        .addAll(nodes.lines())
        .add("")
        .addAll(shards.lines())
        .build();
  }

  private static String state(GetClusterResponse.Node node) {
    if (!node.getUp()) {
      return "down";
    }
    return node.getDiskFull() ? "disk full" : "up";
  }

  private static String clock(GetClusterResponse.Node node) {
    if (!node.hasClockOffset()) {
      return "-";
    }
    Duration offset = Times.toJava(node.getClockOffset());
    return offset.abs().compareTo(CLOCK_NOISE) <= 0
        ? "ok"
        : Durations.format(offset.abs()) + (offset.isNegative() ? " behind" : " ahead");
  }

  static String time(Timestamp time, Instant now) {
    return Instants.format(Times.instant(time), now);
  }

  static String exact(com.google.protobuf.Duration span) {
    return Durations.formatExactly(Times.toJava(span));
  }

  static String rate(double perSecond) {
    return BigDecimal.valueOf(perSecond).stripTrailingZeros().toPlainString() + " a second";
  }

  private static String orNone(String text) {
    return text.isEmpty() ? "-" : text;
  }
}
