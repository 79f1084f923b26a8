package io.tickwell.server.leader.state;

import io.tickwell.stored.v1.QueueRecord;
import io.tickwell.stored.v1.TimeRange;

/** Operations on ranges of fire times. */
final class Ranges {
  static final TimeRange EMPTY = TimeRange.getDefaultInstance();

  private Ranges() {}

  static TimeRange of(long after, long through) {
    return after < through
        ? TimeRange.newBuilder().setAfter(after).setThrough(through).build()
        : EMPTY;
  }

  static boolean isEmpty(TimeRange range) {
    return range.getAfter() >= range.getThrough();
  }

  static boolean contains(TimeRange range, long time) {
    return range.getAfter() < time && time <= range.getThrough();
  }

  static TimeRange overlap(TimeRange a, TimeRange b) {
    return of(Math.max(a.getAfter(), b.getAfter()), Math.min(a.getThrough(), b.getThrough()));
  }

  /** The smallest range that holds both. */
  static TimeRange span(TimeRange a, TimeRange b) {
    if (isEmpty(a) || isEmpty(b)) {
      return isEmpty(a) ? b : a;
    }
    return of(Math.min(a.getAfter(), b.getAfter()), Math.max(a.getThrough(), b.getThrough()));
  }

  /** Whether a task that waits to fire is among those that the mark names. */
  static boolean covers(QueueRecord.Mark mark, LiveTask task) {
    return task.isPending()
        && contains(mark.getRange(), task.fireTime())
        && task.generation() <= mark.getLastGeneration();
  }
}
