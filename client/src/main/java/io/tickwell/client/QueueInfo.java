package io.tickwell.client;

import io.tickwell.protocol.Times;
import io.tickwell.v1.GetQueueResponse;

/** A queue, as it was when read. */
public record QueueInfo(GetQueueResponse proto) {
  /** The queue's name. */
  public String name() {
    return proto.getQueue();
  }

  /** Its counts. */
  public QueueStats stats() {
    return new QueueStats(
        proto.getScheduled(),
        proto.getFiring(),
        proto.getDead(),
        Times.toJava(proto.getOldestOverdue()));
  }

  /** Its settings, with the defaults filled in. */
  public QueueSettings settings() {
    return new QueueSettings(proto.getSettings());
  }

  @Override
  public String toString() {
    return "QueueInfo[" + name() + ", " + stats() + ", " + settings() + "]";
  }
}
