package io.tickwell.server.leader.state;

import io.tickwell.peer.v1.Round;

/**
 * Says how many of a queue's tasks may go out now.
 *
 * <p>A rate limit is a run of turns on the cluster's clock, of which each shard has its arc's
 * share. So shards need no messages to keep it, and their turns interleave.
 */
public final class Throttle {
  /** Turns that went unused are kept for this long, and the last one for good. */
  private static final long SAVED_MILLIS = 50;

  private final Holds holds;
  private final Schedule schedule;
  private final ShardTime time;
  private final Arc arc;

  Throttle(Holds holds, Schedule schedule, ShardTime time, Arc arc) {
    this.holds = holds;
    this.schedule = schedule;
    this.time = time;
    this.arc = arc;
  }

  /** If it is the rate that leaves no room, the queue is woken at its next turn. */
  public int room(QueueState queue) {
    long room =
        queue.isStopped() ? 0 : Math.min(holds.roomFor(queue), queue.spare(Round.Limit.IN_FLIGHT));
    double perMilli = queue.settings().getRate() * arc.size() / 1000;
    queue.outOfTurns = false;
    if (queue.isStopped() || perMilli == 0) {
      return (int) room;
    }
    long turn = (long) (time.millis() * perMilli - arc.start());
    // An earlier leader may have used all but the present turn.
    long saved = queue.usedTurn < 0 ? 1 : Math.max(1, (long) (SAVED_MILLIS * perMilli));
    queue.usedTurn = Math.max(queue.usedTurn, turn - saved);
    if (queue.usedTurn >= turn) {
      queue.outOfTurns = true;
      long next = (long) Math.ceil((queue.usedTurn + 1 + arc.start()) / perMilli);
      schedule.wakeAt(queue, Math.max(next, time.millis() + 1));
      return 0;
    }
    return (int) Math.min(room, turn - queue.usedTurn);
  }

  /** Call for each task that goes out. */
  public void took(QueueState queue) {
    queue.share(Round.Limit.IN_FLIGHT).took();
    if (queue.usedTurn >= 0) {
      queue.usedTurn++;
    }
  }
}
