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

  // Totals since the start. Only the owner thread writes the last two, which is cheaper.
  private final AtomicLong admitted = new AtomicLong();
  private final AtomicLong cancelled = new AtomicLong();
  private final AtomicLong finished = new AtomicLong();
  private final AtomicLong collected = new AtomicLong();

  private final int maxPending;

  Quota(int maxPending) {
    this.maxPending = maxPending;
  }

  void admit() {
    long found;
    do {
      // Read first, so that a race cannot make the timer look fuller than it was.
      found = admitted.get();
      long unfinished = found - finished.get();
      if (unfinished - cancelled.get() >= maxPending) {
        throw new RejectedExecutionException(
            "the timer is full: it has its maxPending of " + maxPending + " timers");
      }
      if (unfinished - collected.get() >= (long) maxPending + SPARE_UNCOLLECTED) {
        throw new RejectedExecutionException(
            "the timer's thread is not collecting cancelled timers; a callback may be blocking it");
      }
    } while (!admitted.compareAndSet(found, found + 1));
  }

  void cancelled() {
    cancelled.incrementAndGet();
  }

  void finished() {
    finished.setRelease(finished.getPlain() + 1);
  }

  void collected(int count) {
    collected.setRelease(collected.getPlain() + count);
  }

  int pending() {
    long ended = finished.get() + cancelled.get();
    return (int) Math.min(admitted.get() - ended, maxPending);
  }
}
