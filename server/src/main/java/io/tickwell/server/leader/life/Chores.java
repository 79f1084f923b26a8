package io.tickwell.server.leader.life;

import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.IndexLane;
import io.tickwell.replica.rows.IndexSlot;
import io.tickwell.server.leader.state.IndexWalk;
import io.tickwell.server.leader.state.QueueState;
import io.tickwell.server.leader.state.ShardState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Work on a queue's stored tasks that no call waits for. */
public final class Chores {
  /** How far ahead one look at the index rules out expiries. */
  private static final long EXPIRY_HORIZON_MILLIS = 5000;

  /** Where the search for series that a wrong clock has misled goes on. */
  private final Map<QueueState, IndexEntry> searches = new HashMap<>();

  private final ShardState state;
  private final Endings endings;

  public Chores(ShardState state) {
    this.state = state;
    endings = new Endings(state);
  }

  public boolean areDue(QueueState queue) {
    return queue.expiriesFrom(state.time().millis()) != null
        || queue.purged().sweepFrom() != null
        || isAheadOfTheClock(queue);
  }

  /** Does a slice of each, and returns whether that was all for now. */
  public boolean step(QueueState queue) {
    expire(queue);
    sweep(queue);
    bringBack(queue);
    return !areDue(queue);
  }

  private void expire(QueueState queue) {
    long now = state.time().millis();
    IndexEntry from = queue.expiriesFrom(now);
    if (from == null) {
      return;
    }
    long end = IndexLane.EXPIRING.slot(now + 1);
    IndexEntry next = new IndexWalk(state, queue, end).step(from, endings::expireIfLate);
    if (next == null) {
      long horizon = end + EXPIRY_HORIZON_MILLIS;
      List<IndexEntry> coming =
          state.rows().index(queue.name(), IndexEntry.startOf(end), horizon, 1);
      next = coming.isEmpty() ? IndexEntry.startOf(horizon) : coming.get(0);
    }
    queue.expiredTo(next);
  }

  private void sweep(QueueState queue) {
    IndexEntry from = queue.purged().sweepFrom();
    if (from == null) {
      return;
    }
    boolean inPending = from.slot() < IndexLane.PENDING.end();
    IndexEntry next =
        new IndexWalk(state, queue, (inPending ? IndexLane.PENDING : IndexLane.DEAD).end())
            .step(from, state.tasks()::sweep);
    queue
        .purged()
        .sweptTo(next == null && inPending ? IndexEntry.startOf(IndexLane.DEAD.slot(0)) : next);
    if (queue.purged().sweepFrom() == null) {
      state.queues().changed(queue);
    }
  }

  private void bringBack(QueueState queue) {
    if (!isAheadOfTheClock(queue)) {
      return;
    }
    long now = state.time().millis();
    IndexEntry from = searches.getOrDefault(queue, IndexEntry.startOf(IndexSlot.pending(now)));
    IndexEntry next =
        new IndexWalk(state, queue, IndexLane.PENDING.end()).step(from, endings::bringBack);
    if (next == null) {
      searches.remove(queue);
      queue.setLeaptTo(now);
      state.queues().changed(queue);
    } else {
      searches.put(queue, next);
    }
  }

  private boolean isAheadOfTheClock(QueueState queue) {
    return queue.exists()
        && state.time().millis() + Series.LATE_MILLIS < queue.leaptTo()
        && !queue.doubt().isOpen();
  }
}
