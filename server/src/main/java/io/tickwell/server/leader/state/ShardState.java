package io.tickwell.server.leader.state;

import static java.util.Objects.requireNonNull;

import io.tickwell.protocol.Times;
import io.tickwell.replica.rows.RowReader;
import io.tickwell.stored.v1.Progress;
import io.tickwell.stored.v1.TaskRecord;
import io.tickwell.v1.QueueSettings;
import io.tickwell.v1.Task;

/** The parts of a leader's state, for the code that makes decisions on it. */
public record ShardState(
    ShardTime time,
    RowReader rows,
    Journal journal,
    Queues queues,
    Schedule schedule,
    Tasks tasks,
    Pager pager,
    Holds holds,
    Permits permits,
    QueueSettings queueSettings) {

  /** Reads what earlier leaders left, as of a committed takeover. */
  public static ShardState load(
      RowReader rows, Progress takeover, ShardTime time, LeaderSettings settings) {
    Journal journal = new Journal(takeover, time, new Pacing(settings.firingGapMicros()));
    Queues queues = new Queues(rows, takeover, journal, time, settings.hotBytes());
    Schedule schedule = new Schedule(queues, time);
    Tasks tasks = new Tasks(rows, journal, queues, schedule, time);
    Holds holds = new Holds(tasks, queues, schedule, journal, time, settings.heldTasks());
    holds.load(rows);
    return new ShardState(
        time,
        rows,
        journal,
        queues,
        schedule,
        tasks,
        new Pager(rows, tasks, queues, schedule, time),
        holds,
        new Permits(queues, holds, journal, time),
        settings.queueDefaults());
  }

  /** Notes a session that an earlier leader logged, and may have handed tasks to. */
  public void inherit(QueueState queue, long session) {
    queues.joined(queue, session);
    if (!Ranges.isEmpty(queue.permit) || !queue.doubt().pinned.isEmpty()) {
      queue.doubt().awaited.add(session);
    }
  }

  /** What is remembered of a task that is done or cancelled: not its payload, nor its next try. */
  public TaskRecord.Builder finished(LiveTask task, Task.State state) {
    TaskRecord last = requireNonNull(task.record());
    return TaskRecord.newBuilder()
        .setKeepUntil(time.age() + Math.max(1, Times.millis(queueSettings.getRetention())))
        .setGeneration(last.getGeneration())
        .setState(state)
        .setDueTime(last.getDueTime())
        .setCreateTime(last.getCreateTime())
        .setFinishTime(time.millis())
        .setAttempts(last.getAttempts())
        .setLastHolder(last.getLastHolder())
        .setLastError(last.getLastError())
        .setMarked(task.mayHaveRun())
        .setForebearMarked(last.getForebearMarked());
  }
}
