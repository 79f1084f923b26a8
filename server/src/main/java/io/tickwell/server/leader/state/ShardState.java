package io.tickwell.server.leader.state;

import io.tickwell.replica.rows.RowReader;
import io.tickwell.stored.v1.Progress;

/** The parts of a leader's state, for the code that makes decisions on it. */
public record ShardState(
    ShardTime time,
    RowReader rows,
    ReadAhead readAhead,
    Journal journal,
    Queues queues,
    Schedule schedule,
    Tasks tasks,
    Pager pager,
    Holds holds,
    Permits permits,
    Throttle throttle) {

  /** Reads what earlier leaders left, as of a committed takeover. */
  public static ShardState load(
      RowReader rows,
      Progress takeover,
      ShardTime time,
      LeaderSettings settings,
      Arc arc,
      ReadAhead readAhead) {
    Journal journal = new Journal(takeover, time, new Pacing(settings.firingGapMicros()));
    Queues queues = new Queues(rows, takeover, journal, time, settings);
    Schedule schedule = new Schedule(queues, time);
    Tasks tasks = new Tasks(rows, journal, queues, schedule, time);
    Holds holds = new Holds(tasks, queues, schedule, journal, time, settings.heldTasks());
    holds.load(rows);
    return new ShardState(
        time,
        rows,
        readAhead,
        journal,
        queues,
        schedule,
        tasks,
        new Pager(rows, readAhead, tasks, queues, schedule, time),
        holds,
        new Permits(queues, holds, journal, time),
        new Throttle(holds, schedule, time, arc));
  }

  /** Notes a session that an earlier leader logged, and may have handed tasks to. */
  public void inherit(QueueState queue, long session) {
    queues.joined(queue, session);
    if (!Ranges.isEmpty(queue.permit) || !queue.doubt().pinned.isEmpty()) {
      queue.doubt().awaited.add(session);
    }
  }
}
