package io.tickwell.wheel;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.function.LongSupplier;

/** Counts ticks from its creation. Deadlines round up and the time down, so nothing is early. */
final class TickClock {
  /** The deadline of what need not wait for a tick. */
  static final long AT_ONCE = 0;

  /** About 73 years. Longer spans are cut to it, so that no sum overflows. */
  private static final long LONGEST_NANOS = Long.MAX_VALUE / 4;

  private final LongSupplier nanoTime;
  private final long origin;
  private final long tickNanos;

  TickClock(Duration tick, LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    origin = nanoTime.getAsLong();
    tickNanos = nanos(tick);
  }

  long now() {
    return elapsedNanos() / tickNanos;
  }

  long deadlineAfter(Duration delay) {
    long nanos = nanos(delay);
    return nanos <= 0 ? AT_ONCE : (elapsedNanos() + nanos + tickNanos - 1) / tickNanos;
  }

  long nanosUntil(long deadline) {
    return deadline * tickNanos - elapsedNanos();
  }

  private long elapsedNanos() {
    return nanoTime.getAsLong() - origin;
  }

  private static long nanos(Duration span) {
    return Math.min(NANOSECONDS.convert(span), LONGEST_NANOS);
  }
}
