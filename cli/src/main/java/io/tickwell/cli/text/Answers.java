package io.tickwell.cli.text;

import com.google.common.collect.ImmutableList;
import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import io.tickwell.protocol.Times;
import io.tickwell.v1.AddTaskResponse;
import io.tickwell.v1.CancelTaskResponse;
import io.tickwell.v1.Firing;
import io.tickwell.v1.GetClusterResponse;
import io.tickwell.v1.GetQueueResponse;
import io.tickwell.v1.QueueSettings;
import io.tickwell.v1.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;

/** The API's answers, for people. */
public final class Answers {
  /** Nodes take clocks that are this close to agree. */
  private static final Duration CLOCK_NOISE = Duration.ofMillis(50);

  private Answers() {}

  public static String added(AddTaskResponse response, Instant now) {
    Task task = response.getTask();
    return "%s %s due %s"
        .formatted(response.getOutcome(), Escapes.word(task.getId()), time(task.getDueTime(), now));
  }

  public static String cancelled(String id, CancelTaskResponse response) {
    String line = response.getOutcome() + " " + Escapes.word(id);
    return switch (response.getOutcome()) {
      case ALREADY_FIRING -> line + " (it may be running; there will be no further attempt)";
      case ALREADY_FINISHED -> line + " (it is " + response.getTask().getState() + ")";
      default -> line;
    };
  }

  public static List<String> task(Task task, Instant now) {
    Columns fields = new Columns();
    fields.add("queue", task.getQueue());
    fields.add("id", Escapes.word(task.getId()));
    fields.add("state", task.getState());
    fields.add("generation", task.getGeneration());
    fields.add("due", time(task.getDueTime(), now));
    if (task.hasCreateTime()) {
      fields.add("created", time(task.getCreateTime(), now));
    }
    if (task.hasFinishTime()) {
      fields.add("finished", time(task.getFinishTime(), now));
    }
    fields.add("attempts", task.getAttempts());
    if (!task.getLastError().isEmpty()) {
      fields.add("last error", Escapes.quoted(task.getLastError()));
    }
    new TreeMap<>(task.getHeadersMap())
        .forEach(
            (name, value) -> fields.add("header", Escapes.word(name) + "=" + Escapes.word(value)));
    if (task.hasText()) {
      fields.add("text", Escapes.quoted(task.getText()));
    } else if (task.hasData()) {
      fields.add("data", data(task.getData()));
    }
    return fields.lines();
  }

  public static String firing(Firing firing) {
    String line =
        "%s due=%s attempt=%d%s"
            .formatted(
                Escapes.word(firing.getId()),
                Times.instant(firing.getDueTime()),
                firing.getAttempt(),
                firing.getRedelivered() ? " redelivered" : "");
    return switch (firing.getPayloadCase()) {
      case TEXT -> line + " text=" + Escapes.quoted(firing.getText());
      case DATA -> line + " data=" + data(firing.getData());
      case PAYLOAD_NOT_SET -> line;
    };
  }

  public static List<String> queue(GetQueueResponse queue) {
    QueueSettings settings = queue.getSettings();
    Columns fields = new Columns();
    fields.add("queue", queue.getQueue());
    fields.add("scheduled", queue.getScheduled());
    fields.add("firing", queue.getFiring());
    fields.add("dead", queue.getDead());
    fields.add("oldest overdue", span(queue.getOldestOverdue()));
    fields.add("retention", span(settings.getRetention()));
    fields.add("max attempts", settings.getMaxAttempts());
    fields.add(
        "back-off", span(settings.getMinBackoff()) + " to " + span(settings.getMaxBackoff()));
    return fields.lines();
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

  private static String data(ByteString bytes) {
    return bytes.isValidUtf8()
        ? Escapes.quoted(bytes.toStringUtf8())
        : "(" + bytes.size() + " bytes)";
  }

  private static String time(Timestamp time, Instant now) {
    return Instants.format(Times.instant(time), now);
  }

  private static String span(com.google.protobuf.Duration span) {
    return Durations.format(Times.toJava(span));
  }

  private static String orNone(String text) {
    return text.isEmpty() ? "-" : text;
  }
}
