package io.tickwell.server.leader.state;

import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.IndexSlot;
import io.tickwell.stored.v1.QueueRecord;
import io.tickwell.v1.Task;
import org.jspecify.annotations.Nullable;

/**
 * The generations that a queue's purges have removed, and how far the sweep of their rows has got.
 */
public final class Purged {
  private long through;
  private long forgottenThrough;
  private boolean sweeping;

  /** Null until the latest purge has committed. */
  private @Nullable IndexEntry sweepFrom;

  Purged(QueueRecord record) {
    through = record.getPurgedThrough();
    forgottenThrough = record.getForgottenThrough();
    sweeping = record.getSweeping();
    committed(through);
  }

  /** Where the sweep goes on, or null if it has nothing to do now. */
  public @Nullable IndexEntry sweepFrom() {
    return sweepFrom;
  }

  /** Null ends the sweep. */
  public void sweptTo(@Nullable IndexEntry next) {
    sweepFrom = next;
    sweeping = next != null;
  }

  boolean isSweeping() {
    return sweeping;
  }

  long forgottenThrough() {
    return forgottenThrough;
  }

  boolean hides(long generation, Task.State state) {
    return generation <= through
        && (generation <= forgottenThrough
            || state == Task.State.SCHEDULED
            || state == Task.State.DEAD);
  }

  void advance(long generation, boolean forget, boolean leavesRows) {
    through = generation;
    forgottenThrough = forget ? generation : forgottenThrough;
    sweeping |= leavesRows;
    sweepFrom = null;
  }

  void committed(long generation) {
    if (sweeping && generation == through) {
      sweepFrom = IndexEntry.startOf(IndexSlot.pending(0));
    }
  }

  QueueRecord.Builder store(QueueRecord.Builder record) {
    return record
        .setPurgedThrough(through)
        .setForgottenThrough(forgottenThrough)
        .setSweeping(sweeping);
  }
}
