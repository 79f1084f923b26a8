package io.tickwell.client;

import io.tickwell.protocol.Times;
import java.time.Instant;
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

  /** When it is or was due. */
  public Instant dueTime() {
    return Times.instant(proto.getDueTime());
  }

  /** When this generation was added. */
  public Instant createTime() {
    return Times.instant(proto.getCreateTime());
  }

  /** Empty while it is scheduled or firing. */
  public Optional<Instant> finishTime() {
    return proto.hasFinishTime()
        ? Optional.of(Times.instant(proto.getFinishTime()))
        : Optional.empty();
  }

  /** Attempts made, including one that is running. */
  public int attempts() {
    return proto.getAttempts();
  }

  /** Why the latest failed attempt failed, or an empty string. */
  public String lastError() {
    return proto.getLastError();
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
}
