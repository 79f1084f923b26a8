package io.tickwell.replica.rows;

/** The parts of a queue's index. Their numbers are stored. */
public enum IndexLane {
  /** Scheduled tasks, by the time of their next attempt. */
  PENDING(1),
  /** This and the next three are by due time. */
  DEAD(2),
  DONE(3),
  CANCELLED(4),
  EXPIRED(5),
  /** By due time, the scheduled tasks that {@link #PENDING} has at another time. */
  RETRYING(6),
  /** Scheduled tasks, by the time at which they expire. */
  EXPIRING(7);

  private final long start;

  IndexLane(long number) {
    start = number << IndexSlot.TIME_BITS;
  }

  public long slot(long time) {
    return start | time;
  }

  /** Above all of its slots. */
  public long end() {
    return slot(IndexSlot.NEVER);
  }
}
