package io.tickwell.server.leader.tasks;

import static java.util.Objects.requireNonNull;

import io.tickwell.peer.v1.Round;
import io.tickwell.protocol.Checks;
import io.tickwell.protocol.TaskKey;
import io.tickwell.protocol.Times;
import io.tickwell.server.leader.life.Endings;
import io.tickwell.server.leader.life.Series;
import io.tickwell.server.leader.state.LiveTask;
import io.tickwell.server.leader.state.Queues;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.stored.v1.Headers;
import io.tickwell.stored.v1.Recurrence;
import io.tickwell.stored.v1.TaskRecord;
import io.tickwell.stored.v1.Verdict;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.AddTaskResponse.Outcome;
import io.tickwell.v1.Error;
import io.tickwell.v1.Task;

/** Adds a task, or does what {@code if_exists} says. */
record AddRule(ShardState state, CapWait cap) implements Rule<AddTaskRequest> {
  @Override
  public char method() {
    return 'A';
  }

  @Override
  public TaskKey key(AddTaskRequest request) {
    return TaskKey.of(request.getQueue(), request.getId());
  }

  @Override
  public String requestId(AddTaskRequest request) {
    return request.getRequestId();
  }

  @Override
  public boolean adds() {
    return true;
  }

  @Override
  public boolean mustWait(LiveTask task, AddTaskRequest request) {
    return needsRoom(task, request) && cap.mustWait(task.queue());
  }

  @Override
  public Verdict.Builder decide(LiveTask task, AddTaskRequest request) {
    Verdict.Builder verdict = Verdict.newBuilder().setPreviousState(task.shownState());
    boolean free = isFree(task);
    if (!free && request.getIfExists() == AddTaskRequest.IfExists.FAIL) {
      return verdict.setRefused(Error.Code.ALREADY_EXISTS);
    }
    if (!free && request.getIfExists() == AddTaskRequest.IfExists.KEEP) {
      return verdict.setAdded(task.isPending() ? Outcome.KEPT : Outcome.ALREADY_FINISHED);
    }
    TaskRecord.Builder record =
        TaskRecord.newBuilder().setExpireAfter(Times.millis(request.getExpireAfter()));
    if (Checks.isSeries(request) && task.isPending() && redeclare(task, request)) {
      return verdict.setAdded(Outcome.REPLACED);
    }
    if (!schedule(record, request)) {
      return Rulings.refused(
          Error.Code.INVALID_ARGUMENT,
          request.hasEndTime()
              ? "the series never fires: it has no occurrence by end_time"
              : "the series never fires: cron.expression matches no time that is left");
    }
    if (!state.queues().create(task.queue())) {
      return Rulings.refused(Error.Code.RESOURCE_EXHAUSTED, Queues.LIMIT_REACHED);
    }
    if (!task.isPending() && task.queue().spare(Round.Limit.PENDING) == 0) {
      return Rulings.refused(
          Error.Code.RESOURCE_EXHAUSTED,
          "the queue has no room under its max_pending of "
              + task.queue().settings().getMaxPending());
    }
    if (request.getIfExists() == AddTaskRequest.IfExists.EXTEND && canExtend(task)) {
      return verdict.setAdded(extend(task, record.getDueTime()));
    }
    setPayload(record, request);
    startGeneration(task, record);
    return verdict.setAdded(free ? Outcome.CREATED : Outcome.REPLACED);
  }

  @Override
  public void restorePayload(Verdict verdict, AddTaskRequest request, TaskRecord.Builder record) {
    if (verdict.getAdded() == Outcome.CREATED || verdict.getAdded() == Outcome.REPLACED) {
      setPayload(record, request);
    }
  }

  private static boolean isFree(LiveTask task) {
    return task.record() == null || task.storedState() == Task.State.CANCELLED;
  }

  private static boolean needsRoom(LiveTask task, AddTaskRequest request) {
    return !task.isPending()
        && (isFree(task)
            || request.getIfExists() == AddTaskRequest.IfExists.REPLACE
            || request.getIfExists() == AddTaskRequest.IfExists.EXTEND);
  }

  /** Sets the record's times, unless the request is for a series with no occurrence. */
  private boolean schedule(TaskRecord.Builder record, AddTaskRequest request) {
    if (!Checks.isSeries(request)) {
      record.setDueTime(
          request.hasDueTime()
              ? Times.millis(request.getDueTime())
              : Times.millisAfter(state.time().micros(), request.getDelay()));
      return true;
    }
    Recurrence series =
        Series.first(Series.asked(request, state.time().micros()), state.time().millis());
    if (series != null) {
      record.setRecurrence(series).setDueTime(series.getOccurrence());
    }
    return series != null;
  }

  /**
   * Replaces a series that has the same times, and keeps its pending occurrence. Returns whether it
   * did.
   */
  private boolean redeclare(LiveTask task, AddTaskRequest request) {
    Recurrence asked = Series.asked(request, state.time().micros());
    TaskRecord old = requireNonNull(task.record());
    boolean begun =
        task.shownState() == Task.State.FIRING
            || task.isInDoubt()
            || task.mayHaveRun()
            || old.getRetryTime() > 0;
    if (!Series.haveSameTimes(old.getRecurrence(), asked)
        || (!begun && Series.isPastEnd(asked, old.getRecurrence().getOccurrence()))) {
      return false;
    }
    TaskRecord.Builder record =
        task.edit()
            .clearPayload()
            .clearHeaders()
            .setExpireAfter(Times.millis(request.getExpireAfter()));
    record.getRecurrenceBuilder().setEndTime(asked.getEndTime()).setMissed(asked.getMissed());
    setPayload(record, request);
    if (begun) {
      // A new generation would not hear how this occurrence ends, and would have another firing_id.
      state.holds().pin(task);
      state.tasks().write(task, record.build());
    } else {
      startGeneration(task, record);
    }
    return true;
  }

  private static boolean canExtend(LiveTask task) {
    TaskRecord record = task.record();
    return record != null
        && task.shownState() == Task.State.SCHEDULED
        && record.getAttempts() == 0
        && !record.hasRecurrence();
  }

  private Outcome extend(LiveTask task, long dueTime) {
    if (task.isInDoubt() || task.mayHaveRun()) {
      // If it has run, a handler would take the same firing_id for a repeat, and skip it.
      startGeneration(
          task, task.edit().clearMarked().setDueTime(Math.max(dueTime, task.dueTime())));
      return Outcome.REPLACED;
    }
    if (dueTime <= task.dueTime()) {
      return Outcome.KEPT;
    }
    state.tasks().write(task, task.edit().setDueTime(dueTime).build());
    return Outcome.EXTENDED;
  }

  private void startGeneration(LiveTask task, TaskRecord.Builder record) {
    record
        .setGeneration(state.journal().nextGeneration())
        .setState(Task.State.SCHEDULED)
        .setCreateTime(state.time().millis())
        // Of a task that has finished, the user has already been told all that is known.
        .setForebearMarked(task.isPending() && task.isMarked());
    if (record.hasRecurrence()) {
      new Endings(state).noteLeap(task.queue(), record.getRecurrence());
    }
    state.holds().pin(task);
    state.tasks().write(task, record.build());
  }

  private static void setPayload(TaskRecord.Builder record, AddTaskRequest request) {
    if (request.hasData()) {
      record.setData(request.getData());
    } else if (request.hasText()) {
      record.setText(request.getText());
    }
    if (request.getHeadersCount() > 0) {
      record.setHeaders(Headers.newBuilder().putAllValues(request.getHeadersMap()));
    }
  }
}
