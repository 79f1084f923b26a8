package io.tickwell.server.leader.state;

import static java.util.Objects.requireNonNull;

import io.tickwell.stored.v1.TimeRange;

/**
 * Moves each queue's permit: the window of fire times, kept in the log, within which a due task
 * goes to a session at once. A leader that is cut off cannot get past its end, and the next leader
 * knows which tasks to ask the sessions about. An idle queue's permit is closed, and costs no
 * writes.
 */
public final class Permits {
  private static final long AHEAD_MILLIS = 2000;
  private static final long RENEW_WITHIN_MILLIS = 1000;

  /** Long enough for a burst to go out unlogged. A lost session marks all that waits within it. */
  private static final long BEHIND_MILLIS = 4000;

  private final Queues queues;
  private final Holds holds;
  private final Journal journal;
  private final ShardTime time;

  Permits(Queues queues, Holds holds, Journal journal, ShardTime time) {
    this.queues = queues;
    this.holds = holds;
    this.journal = journal;
    this.time = time;
  }

  /** Moves the permit if it is time to, or does as much of that as the journal has room for. */
  public void tend(QueueState queue) {
    TimeRange next = wanted(queue);
    if (next.equals(queue.permit)) {
      return;
    }
    queue.safePermit = Ranges.overlap(queue.safePermit, next);
    if (!pinOutside(queue, next) || !journal.hasRoom()) {
      return;
    }
    queue.permit = next;
    queues.changed(queue);
    boolean canWait =
        Ranges.isEmpty(next)
            || Ranges.contains(queue.safePermit, time.millis() + RENEW_WITHIN_MILLIS / 2);
    queue.permitsInFlight++;
    journal.afterCommit(
        canWait ? Urgency.LAZY : Urgency.FIRING,
        () -> {
          if (--queue.permitsInFlight == 0) {
            queue.safePermit = next;
          }
        });
  }

  private TimeRange wanted(QueueState queue) {
    long now = time.millis();
    TimeRange next = queue.permit;
    if (queue.sessions.isEmpty()
        || queue.halts > 0
        || !Configs.allowPermits(queue.settings())
        || queue.latestHotTime < now - BEHIND_MILLIS) {
      next = Ranges.EMPTY;
    } else if (queue.latestHotTime > now - RENEW_WITHIN_MILLIS
        && !Ranges.contains(next, now + RENEW_WITHIN_MILLIS)) {
      next = Ranges.of(now - BEHIND_MILLIS, now + AHEAD_MILLIS);
    }
    // Nothing but the permit would tell the next leader about the tasks in doubt.
    return queue.doubt().isOpen() ? Ranges.span(next, queue.doubt().extent.getRange()) : next;
  }

  private boolean pinOutside(QueueState queue, TimeRange next) {
    for (long session : queue.sessions) {
      for (LiveTask task : holds.of(session)) {
        if (!requireNonNull(task.hold).logged && !Ranges.contains(next, task.fireTime())) {
          if (!journal.hasRoom()) {
            return false;
          }
          holds.pin(task);
        }
      }
    }
    return true;
  }
}
