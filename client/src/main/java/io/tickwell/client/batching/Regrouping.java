package io.tickwell.client.batching;

/**
 * Callers that were just answered tend to call again at once. Waiting a moment for them makes one
 * request and one log entry serve where two or three would, and those cost far more than the tasks
 * in them. A lone caller of single tasks never waits, since its own call ends the wait. Times are
 * monotonic nanoseconds.
 */
final class Regrouping {
  private static final long LONGEST_WAIT = 10_000_000;

  /** The last few are not worth waiting for. */
  private static final int STRAGGLER_PARTS = 8;

  private int away;
  private int mostAway;
  private long waitEnd;

  void answered(int calls, long sentAt, long now) {
    if (remaining(now) == 0) {
      away = 0;
      mostAway = 0;
    }
    // Answers that keep coming must not hold the calls that wait for ever.
    long end = now + Math.min((now - sentAt) / 2, LONGEST_WAIT);
    waitEnd = away == 0 ? end : waitEnd;
    away += calls;
    mostAway = Math.max(mostAway, away);
  }

  void called(int calls) {
    away = Math.max(0, away - calls);
  }

  /** How much longer a small batch should wait. */
  long remaining(long now) {
    return away <= mostAway / STRAGGLER_PARTS ? 0 : Math.max(0, waitEnd - now);
  }
}
