package io.tickwell.server.leader.state;

/**
 * Decides when an entry that is not full goes out. An entry costs the cluster as much CPU as
 * hundreds of the tasks in it. A lone call never waits. Times are the shard's age in microseconds.
 */
final class Pacing {
  private static final long LAZY_GAP = 100_000;

  /** Entries that may go back to back even while tasks are firing. */
  private static final int FIRING_BURST = 100;

  /** A call with this many tasks pays for an entry, so holding it back would save nothing. */
  private static final int WORTHWHILE_TASKS = 128;

  private static final long FIRING_MEMORY = 20_000;
  private static final long GATHER_PER_CALL = 40;
  private static final long LONGEST_GATHER = 40_000;

  /**
   * Tasks fall on shards by chance, so the same callers bring a few more or fewer calls each time.
   */
  private static final double ENOUGH = 0.85;

  private final long firingGap;
  private long sentAt = -LAZY_GAP;
  private long firingAllowedAt = Long.MIN_VALUE;
  private long firingUntil;
  private long gatherUntil;
  private int expectedCalls;

  Pacing(long firingGap) {
    this.firingGap = firingGap;
  }

  /**
   * When an entry may go that answers this many calls, of which the largest has this many tasks.
   */
  long sendAt(Urgency urgency, int calls, int tasks) {
    return switch (urgency) {
      case NONE -> Long.MAX_VALUE;
      case LAZY -> sentAt + LAZY_GAP;
      case CALL ->
          tasks >= WORTHWHILE_TASKS
              ? 0
              : Math.max(
                  Math.min(firingAllowedAt, firingUntil),
                  calls < ENOUGH * expectedCalls ? gatherUntil : 0);
      case FIRING -> 0;
    };
  }

  void sent(long now) {
    sentAt = now;
    long earliest = now - FIRING_BURST * firingGap;
    firingAllowedAt = Math.min(now, Math.max(firingAllowedAt, earliest)) + firingGap;
  }

  /**
   * Callers that were just answered tend to call again at once. Waiting a little for them makes one
   * entry serve where two or three would.
   */
  void committed(long now, int answeredCalls, int waitingCalls) {
    expectedCalls = answeredCalls + waitingCalls;
    gatherUntil =
        now + Math.min(2 * (now - sentAt) + GATHER_PER_CALL * answeredCalls, LONGEST_GATHER);
  }

  void fired(long now) {
    firingUntil = now + FIRING_MEMORY;
  }
}
