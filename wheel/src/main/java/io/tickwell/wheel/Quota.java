package io.tickwell.wheel;

import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds a timer's memory. A cancel frees a place at once, but leaves an empty entry for the owner
 * thread to collect. Those are bounded too, in case that thread is held up.
 */
final class Quota {
  /** How many empty entries may wait, beyond those that cancelling every timer would leave. */
  static final int SPARE_UNCOLLECTED = 1 << 22;

  private static final long ONE_UNCOLLECTED = 1L << Integer.SIZE;

  /** Pending timers in the low half and uncollected ones in the high, so a cancel is one step. */
  private final AtomicLong counts = new AtomicLong();

  private final int maxPending;

  Quota(int maxPending) {
    this.maxPending = maxPending;
  }

  void admit() {
    long found;
    do {
      found = counts.get();
      if ((int) found == maxPending) {
        throw new RejectedExecutionException(
            "the timer is full: it has its maxPending of " + maxPending + " timers");
      }
      // Below zero for a moment if the owner collects an entry before its cancel is counted.
      long uncollected = found >> Integer.SIZE;
      if (uncollected + (int) found >= (long) maxPending + SPARE_UNCOLLECTED) {
        throw new RejectedExecutionException(
            "the timer's thread is not collecting cancelled timers; a callback may be blocking it");
      }
    } while (!counts.compareAndSet(found, found + 1));
  }

  void finished() {
    counts.decrementAndGet();
  }

  void cancelled() {
    counts.addAndGet(ONE_UNCOLLECTED - 1);
  }

  void collected(int count) {
    counts.addAndGet(-count * ONE_UNCOLLECTED);
  }

  int pending() {
    return (int) counts.get();
  }
}
