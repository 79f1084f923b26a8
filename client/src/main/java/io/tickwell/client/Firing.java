package io.tickwell.client;

import io.tickwell.protocol.Times;
import java.time.Instant;
import java.util.Map;

/** One delivery of a due task. To test a handler, make one from the API's message. */
public record Firing(io.tickwell.v1.Firing proto) {
  /** The task's queue. */
  public String queue() {
    return proto.getQueue();
  }

  /** The task's id. */
  public String id() {
    return proto.getId();
  }

  /** The task's generation, never reused for its id. */
  public long generation() {
    return proto.getGeneration();
  }

  /**
   * The same on every attempt of this generation and occurrence: the key for an idempotent handler.
   */
  public String firingId() {
    return proto.getFiringId();
  }

  /** When the task was due. */
  public Instant dueTime() {
    return Times.instant(proto.getDueTime());
  }

  /** Counts from 1. */
  public int attempt() {
    return proto.getAttempt();
  }

  /** Whether a handler may have started on this task before. */
  public boolean redelivered() {
    return proto.getRedelivered();
  }

  /** The payload as text. Bytes are read as UTF-8. */
  public String text() {
    return proto.hasData() ? proto.getData().toStringUtf8() : proto.getText();
  }

  /** A copy of the payload. Text is written as UTF-8. */
  public byte[] data() {
    return (proto.hasData() ? proto.getData() : proto.getTextBytes()).toByteArray();
  }

  /** The task's headers. */
  public Map<String, String> headers() {
    return proto.getHeadersMap();
  }

  /** Leaves out the payload, which may be large or private. */
  @Override
  public String toString() {
    return "Firing[" + queue() + "/" + id() + ", attempt " + attempt() + "]";
  }
}
