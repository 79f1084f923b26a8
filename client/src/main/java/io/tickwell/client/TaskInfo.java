package io.tickwell.client;

import com.google.protobuf.Timestamp;
import io.tickwell.protocol.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;

/** A stored task, as it was when read. Its payload and headers go once it is done or cancelled. */
public record TaskInfo(io.tickwell.v1.Task proto) {
  /** The queue that holds it. */
  public String queue() {
    return proto.getQueue();
  }

  /** Its id within the queue. */
  public String id() {
    return proto.getId();
  }

  /** Never reused for this id. */
  public long generation() {
    return proto.getGeneration();
  }

  /** Where it is in its life. */
  public TaskState state() {
    return TaskState.valueOf(proto.getState().name());
  }

  /** When it is or was due. For a series, when the pending occurrence is. */
  public Instant dueTime() {
    return Times.instant(proto.getDueTime());
  }

  /** When this generation was added. */
  public Instant createTime() {
    return Times.instant(proto.getCreateTime());
  }

  /** Empty while it is scheduled or firing. */
  public Optional<Instant> finishTime() {
    return time(proto.hasFinishTime(), proto.getFinishTime());
  }

  /** Attempts made on this occurrence or since a retry, including one that is running. */
  public int attempts() {
    return proto.getAttempts();
  }

  /** Why the latest failed attempt failed, or an empty string. */
  public String lastError() {
    return proto.getLastError();
  }

  /** When the next attempt is due, if the last one failed. */
  public Optional<Instant> retryTime() {
    return time(proto.hasRetryTime(), proto.getRetryTime());
  }

  /** How late an attempt may start, if there is a limit. */
  public Optional<Duration> expireAfter() {
    return span(proto.hasExpireAfter(), proto.getExpireAfter());
  }

  /** Whether it has an interval or a cron expression. */
  public boolean isSeries() {
    return proto.hasInterval() || proto.hasCron();
  }

  /** A series' interval. */
  public Optional<Duration> interval() {
    return span(proto.hasInterval(), proto.getInterval());
  }

  /** A series' cron expression. */
  public Optional<String> cron() {
    return proto.hasCron() ? Optional.of(proto.getCron().getExpression()) : Optional.empty();
  }

  /** The zone of its cron expression, if it has one. */
  public Optional<ZoneId> zone() {
    String zone = proto.getCron().getZone();
    return cron().map(unused -> ZoneId.of(zone.isEmpty() ? "UTC" : zone));
  }

  /** A series' start, if it was given one. */
  public Optional<Instant> start() {
    return time(proto.hasStartTime(), proto.getStartTime());
  }

  /** A series' end, if it was given one. */
  public Optional<Instant> end() {
    return time(proto.hasEndTime(), proto.getEndTime());
  }

  /** What a series does about missed occurrences. */
  public Optional<Missed> missed() {
    return isSeries() ? Optional.of(Missed.valueOf(proto.getMissed().name())) : Optional.empty();
  }

  /** How many of a series' occurrences failed their last attempt. */
  public long deadOccurrences() {
    return proto.getDeadOccurrences();
  }

  /** The payload as text. Bytes are read as UTF-8. */
  public String text() {
    return proto.hasData() ? proto.getData().toStringUtf8() : proto.getText();
  }

  /** A copy of the payload. Text is written as UTF-8. */
  public byte[] data() {
    return (proto.hasData() ? proto.getData() : proto.getTextBytes()).toByteArray();
  }

  /** The headers that it was added with. */
  public Map<String, String> headers() {
    return proto.getHeadersMap();
  }

  private static Optional<Instant> time(boolean present, Timestamp time) {
    return present ? Optional.of(Times.instant(time)) : Optional.empty();
  }

  private static Optional<Duration> span(boolean present, com.google.protobuf.Duration span) {
    return present ? Optional.of(Times.toJava(span)) : Optional.empty();
  }
}
