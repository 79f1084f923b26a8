package io.tickwell.server.clock;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides cluster time, as an offset from this node's monotonic clock. It takes the lower bound of
 * another node's clock, so that an error makes tasks late and not early.
 */
final class ClockAgreement {
  private static final long STEP_HOLD_NANOS = SECONDS.toNanos(5);

  /** A bound that tightens moves time forward by up to a probe's round trip. That is no step. */
  private static final long SMALL_ADVANCE = 1_000_000;

  /** Clocks that are merely unsynchronised. Beyond this, one is wrong, and it may be either. */
  private static final long LOOSE_SPREAD = 5_000_000;

  private final int members;
  private @Nullable Long offset;
  private @Nullable Long proposed;
  private long proposedNanos;
  private int steps;

  ClockAgreement(int members) {
    this.members = members;
  }

  /** Null until the time is known. */
  @Nullable Long offset() {
    return offset;
  }

  /** How many times cluster time has jumped. */
  int steps() {
    return steps;
  }

  /**
   * @param others the wall clocks of the other nodes that are answering
   * @param agreed cluster time as those of them that know it have it
   */
  void observe(long own, List<Reading> others, List<Reading> agreed, long nowNanos) {
    Long target = target(Reading.exactly(own), others, agreed);
    if (target == null) {
      return;
    }
    if (offset != null
        && (target < offset - Reading.TOLERANCE || target > offset + SMALL_ADVANCE)) {
      if (proposed == null || Math.abs(target - proposed) > SMALL_ADVANCE) {
        proposed = target;
        proposedNanos = nowNanos;
      }
      if (nowNanos - proposedNanos < STEP_HOLD_NANOS) {
        return;
      }
      steps++;
    }
    offset = target;
    proposed = null;
  }

  private @Nullable Long target(Reading own, List<Reading> others, List<Reading> agreed) {
    List<Reading> all = new ArrayList<>(others);
    all.add(0, own);
    for (Reading candidate : all) {
      if (all.stream().filter(candidate::agreesWith).count() > members / 2) {
        return candidate.least();
      }
    }
    all.sort(Comparator.comparingLong(Reading::least));
    long median = all.get((all.size() - 1) / 2).least();
    if (all.size() == members && members > 2) {
      return median;
    }
    // With no majority to ask, time runs on from where it was.
    Reading last = offset != null ? Reading.exactly(offset) : Iterables.getFirst(agreed, null);
    if (last != null) {
      return own.agreesWith(last) ? own.least() : last.least();
    }
    boolean close = all.get(all.size() - 1).least() - all.get(0).least() < LOOSE_SPREAD;
    return all.size() > members / 2 && close ? median : null;
  }
}
