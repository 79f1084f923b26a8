package io.tickwell.server.leader.state;

import io.tickwell.replica.rows.IndexLane;
import io.tickwell.replica.rows.IndexSlot;
import io.tickwell.stored.v1.TaskRecord;
import io.tickwell.v1.Task;
import org.jspecify.annotations.Nullable;

/** Where a task's record puts it in its queue's index. A null record is nowhere. */
final class Slots {
  private Slots() {}

  /** The slot of the task's own row. */
  static long of(@Nullable TaskRecord record) {
    if (record == null) {
      return IndexSlot.ABSENT;
    }
    return switch (record.getState()) {
      case SCHEDULED ->
          IndexSlot.pending(
              record.getRetryTime() > 0 ? record.getRetryTime() : record.getDueTime());
      case DEAD -> IndexLane.DEAD.slot(record.getDueTime());
      case DONE -> IndexLane.DONE.slot(record.getDueTime());
      case CANCELLED -> IndexLane.CANCELLED.slot(record.getDueTime());
      case EXPIRED -> IndexLane.EXPIRED.slot(record.getDueTime());
      default -> IndexSlot.NONE;
    };
  }

  static long retrying(@Nullable TaskRecord record) {
    return record != null && record.getRetryTime() > 0 && record.getState() == Task.State.SCHEDULED
        ? IndexLane.RETRYING.slot(record.getDueTime())
        : IndexSlot.ABSENT;
  }

  /** Its time is the first millisecond at which the task is too late. */
  static long expiring(@Nullable TaskRecord record) {
    return record != null
            && record.getExpireAfter() > 0
            && record.getState() == Task.State.SCHEDULED
        ? IndexLane.EXPIRING.slot(record.getDueTime() + record.getExpireAfter() + 1)
        : IndexSlot.ABSENT;
  }
}
