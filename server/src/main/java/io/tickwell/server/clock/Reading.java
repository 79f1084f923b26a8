package io.tickwell.server.clock;

/**
 * Bounds on how far a clock is ahead of this node's monotonic clock, in microseconds. That stays
 * the same from one moment to the next unless the clock is stepped.
 */
public record Reading(long least, long most) {
  /** Clocks that are kept by NTP differ by far less. */
  static final long TOLERANCE = 50_000;

  /** How much two clocks' rates may differ: 500 parts in a million. */
  private static final long DRIFT_DIVISOR = 2000;

  static Reading exactly(long offset) {
    return new Reading(offset, offset);
  }

  /** A remote clock showed this at some moment between a probe's sending and its answer. */
  public static Reading of(long shownMicros, long sentNanos, long answeredNanos) {
    return new Reading(shownMicros - answeredNanos / 1000, shownMicros - sentNanos / 1000);
  }

  /** Narrows this by an earlier reading of the same clock, unless it has been stepped since. */
  public Reading refinedBy(Reading earlier, long elapsedNanos) {
    long drift = elapsedNanos / 1000 / DRIFT_DIVISOR;
    long low = Math.max(least, earlier.least - drift);
    long high = Math.min(most, earlier.most + drift);
    return low <= high ? new Reading(low, high) : this;
  }

  boolean agreesWith(Reading other) {
    return least <= other.most + TOLERANCE && other.least <= most + TOLERANCE;
  }
}
