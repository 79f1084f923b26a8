package io.tickwell.server.clock;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The time by which tasks are due: the monotonic clock plus an agreed offset, so that no step of a
 * wall clock is seen before it is agreed. Any thread may read it; one updates it.
 */
public final class ClusterClock {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterClock.class);

  private final Clock wall;
  private final ClockAgreement agreement;
  private volatile long offset;
  private volatile int steps;
  private volatile boolean known;
  private boolean ownIsOff;

  public ClusterClock(Clock wall, int members) {
    this.wall = wall;
    agreement = new ClockAgreement(members);
    offset = ownOffset();
    update(List.of(), List.of());
  }

  /** Microseconds since 1970. Until {@link #isKnown}, by this node's own clock. */
  public long micros() {
    return System.nanoTime() / 1000 + offset;
  }

  public boolean isKnown() {
    return known;
  }

  /** How many times it has jumped. */
  public int steps() {
    return steps;
  }

  /** This node's own wall clock. */
  public long wallMicros() {
    Instant now = wall.instant();
    return now.getEpochSecond() * 1_000_000 + now.getNano() / 1000;
  }

  /** How far a clock is ahead of cluster time. */
  public Duration errorOf(Reading clock) {
    return Duration.ofMillis((clock.least() + (clock.most() - clock.least()) / 2 - offset) / 1000);
  }

  public Duration ownError() {
    return errorOf(Reading.exactly(ownOffset()));
  }

  /** Takes the other nodes' wall clocks, and cluster time as they have it. */
  public void update(List<Reading> others, List<Reading> agreed) {
    long own = ownOffset();
    agreement.observe(own, others, agreed, System.nanoTime());
    Long decided = agreement.offset();
    if (decided == null) {
      return;
    }
    if (agreement.steps() != steps) {
      LOG.warn("cluster time steps by {}", Duration.ofMillis((decided - offset) / 1000));
    }
    offset = decided;
    steps = agreement.steps();
    known = true;
    boolean off = !Reading.exactly(own).agreesWith(Reading.exactly(decided));
    if (off && !ownIsOff) {
      LOG.warn("this node's clock is {} off cluster time, and is being ignored", ownError());
    }
    ownIsOff = off;
  }

  /** A pause between the two reads can only lower the result, so the highest of a few is best. */
  private long ownOffset() {
    long best = Long.MIN_VALUE;
    for (int i = 0; i < 3; i++) {
      best = Math.max(best, wallMicros() - System.nanoTime() / 1000 - 1);
    }
    return best;
  }
}
