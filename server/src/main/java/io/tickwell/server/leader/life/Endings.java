package io.tickwell.server.leader.life;

import static java.util.Objects.requireNonNull;

import io.tickwell.protocol.Times;
import io.tickwell.protocol.Token;
import io.tickwell.server.leader.state.Hold;
import io.tickwell.server.leader.state.LiveTask;
import io.tickwell.server.leader.state.QueueState;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.server.leader.state.Tasks;
import io.tickwell.server.leader.state.Urgency;
import io.tickwell.stored.v1.Recurrence;
import io.tickwell.stored.v1.TaskRecord;
import io.tickwell.v1.Task;
import org.jspecify.annotations.Nullable;

/** Writes how a task ends. For a series that has more to come, that is its next occurrence. */
public record Endings(ShardState state) {
  /** The task's acked attempt. */
  public void complete(LiveTask task, Token token) {
    boolean stoppedSeries =
        task.storedState() == Task.State.CANCELLED && requireNonNull(task.record()).hasRecurrence();
    TaskRecord.Builder record =
        remnant(task, stoppedSeries ? Task.State.CANCELLED : Task.State.DONE)
            .setAttempts(token.attempt())
            .setLastHolder(token.holder());
    end(task, stoppedSeries ? record.setEarlierAttempts(token.attempt()) : record);
  }

  /** The record has the attempt that failed last. */
  public void die(LiveTask task, TaskRecord.Builder record) {
    if (record.hasRecurrence()) {
      record.getRecurrenceBuilder().setDead(record.getRecurrence().getDead() + 1);
    }
    end(
        task,
        record.setState(Task.State.DEAD).setFinishTime(state.time().millis()).clearRetryTime());
  }

  public void cancel(LiveTask task) {
    state.holds().pin(task);
    state.tasks().write(task, remnant(task, Task.State.CANCELLED).build());
  }

  /** Expires a task whose time is up, unless a worker has it or may have. */
  public void expireIfLate(LiveTask task) {
    if (task.expiry() <= state.time().millis()
        && task.shownState() == Task.State.SCHEDULED
        && !task.isInDoubt()) {
      expire(task);
    }
  }

  /**
   * The queue's first ready task that is not too late. Null if there is none, or if so many were
   * too late that the rest must wait for another step.
   */
  public @Nullable LiveTask firstToFire(QueueState queue) {
    long now = state.time().millis();
    for (int i = 0; i < Tasks.SLICE; i++) {
      LiveTask task = queue.firstReady();
      if (task == null
          || (task.expiry() > now && !Series.skips(requireNonNull(task.record()), now))) {
        return task;
      }
      if (!state.journal().hasRoom()) {
        return null;
      }
      expire(task);
    }
    state.queues().wake(queue);
    return null;
  }

  /** Lets the queue know of a series that may have to be brought back with the clock. */
  public void noteLeap(QueueState queue, Recurrence series) {
    queue.setLeaptTo(Math.max(queue.leaptTo(), series.getLeap().getThrough()));
  }

  /**
   * Brings back a series that a wrong clock has left in the future. One that is out comes back as
   * it ends.
   */
  void bringBack(LiveTask task) {
    if (task.shownState() == Task.State.SCHEDULED
        && !task.isInDoubt()
        && Series.wasMisled(requireNonNull(task.record()).getRecurrence(), state.time().millis())) {
      expire(task);
    }
  }

  private void expire(LiveTask task) {
    end(
        task,
        task.edit()
            .setState(Task.State.EXPIRED)
            .setFinishTime(state.time().millis())
            .setKeepUntil(keepUntil(task))
            .clearRetryTime());
  }

  private void end(LiveTask task, TaskRecord.Builder ended) {
    TaskRecord current = requireNonNull(task.record());
    Recurrence next;
    try {
      next =
          current.hasRecurrence() && task.isPending()
              ? Series.next(current, covered(task, ended), state.time().millis())
              : null;
    } catch (IllegalArgumentException e) {
      state
          .tasks()
          .write(
              task,
              task.edit()
                  .setState(Task.State.DEAD)
                  .setFinishTime(state.time().millis())
                  .setAttempts(ended.getAttempts())
                  .clearLastHolder()
                  .clearRetryTime()
                  .setLastError("the series cannot go on: " + e.getMessage())
                  .build());
      return;
    }
    if (next == null) {
      state.tasks().write(task, ended.build());
      return;
    }
    boolean expired = ended.getState() == Task.State.EXPIRED;
    // A lost worker may hold a token for the attempt that an expired occurrence never logged.
    int attempts = ended.getAttempts() + (expired ? 1 : 0);
    noteLeap(task.queue(), next);
    state
        .tasks()
        .write(
            task,
            current.toBuilder()
                .setRecurrence(next.toBuilder().setDead(ended.getRecurrence().getDead()))
                .setDueTime(next.getOccurrence())
                .setAttempts(attempts)
                .setEarlierAttempts(attempts)
                .setLastHolder(expired ? 0 : ended.getLastHolder())
                .setLastError(ended.getLastError())
                .clearRetryTime()
                .clearMarked()
                .clearForebearMarked()
                .clearRevived()
                .build());
    state.journal().hurry(Urgency.CALL);
  }

  /** A firing stands for the occurrences that were due when it went out. */
  private long covered(LiveTask task, TaskRecord.Builder ended) {
    if (ended.getState() == Task.State.EXPIRED) {
      return 0;
    }
    Hold hold = task.hold();
    return hold == null ? state.time().millis() : hold.since();
  }

  /** What is remembered of a task that is done or cancelled: not its payload, nor its next try. */
  private TaskRecord.Builder remnant(LiveTask task, Task.State ending) {
    TaskRecord last = requireNonNull(task.record());
    TaskRecord.Builder remnant =
        TaskRecord.newBuilder()
            .setKeepUntil(keepUntil(task))
            .setGeneration(last.getGeneration())
            .setState(ending)
            .setDueTime(last.getDueTime())
            .setCreateTime(last.getCreateTime())
            .setFinishTime(state.time().millis())
            .setAttempts(last.getAttempts())
            .setEarlierAttempts(last.getEarlierAttempts())
            .setLastHolder(last.getLastHolder())
            .setLastError(last.getLastError())
            .setMarked(task.mayHaveRun())
            .setForebearMarked(last.getForebearMarked());
    return last.hasRecurrence() ? remnant.setRecurrence(last.getRecurrence()) : remnant;
  }

  private long keepUntil(LiveTask task) {
    return state.time().age() + Math.max(1, Times.millis(task.queue().settings().getRetention()));
  }
}
