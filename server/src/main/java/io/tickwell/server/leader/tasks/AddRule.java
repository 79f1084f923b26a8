package io.tickwell.server.leader.tasks;

import static java.util.Objects.requireNonNull;

import io.tickwell.protocol.TaskKey;
import io.tickwell.protocol.Times;
import io.tickwell.server.leader.state.LiveTask;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.stored.v1.Headers;
import io.tickwell.stored.v1.TaskRecord;
import io.tickwell.stored.v1.Verdict;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.AddTaskResponse.Outcome;
import io.tickwell.v1.Error;
import io.tickwell.v1.Task;

/** Adds a task, or does what {@code if_exists} says. */
record AddRule(ShardState state) implements Rule<AddTaskRequest> {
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
  public Verdict.Builder decide(LiveTask task, AddTaskRequest request) {
    Verdict.Builder verdict = Verdict.newBuilder().setPreviousState(task.shownState());
    if (!state.queues().create(task.queue())) {
      return verdict.setRefused(Error.Code.RESOURCE_EXHAUSTED);
    }
    long dueTime =
        request.hasDueTime()
            ? Times.millis(request.getDueTime())
            : Times.millisAfter(state.time().micros(), request.getDelay());
    if (task.record() == null || task.storedState() == Task.State.CANCELLED) {
      startGeneration(task, request, dueTime);
      return verdict.setAdded(Outcome.CREATED);
    }
    return switch (request.getIfExists()) {
      case FAIL, UNRECOGNIZED -> verdict.setRefused(Error.Code.ALREADY_EXISTS);
      case KEEP -> verdict.setAdded(task.isPending() ? Outcome.KEPT : Outcome.ALREADY_FINISHED);
      case REPLACE -> verdict.setAdded(startGeneration(task, request, dueTime));
      case EXTEND -> verdict.setAdded(extend(task, request, dueTime));
    };
  }

  @Override
  public void restorePayload(Verdict verdict, AddTaskRequest request, TaskRecord.Builder record) {
    if (verdict.getAdded() == Outcome.CREATED || verdict.getAdded() == Outcome.REPLACED) {
      setPayload(record, request);
    }
  }

  private Outcome extend(LiveTask task, AddTaskRequest request, long dueTime) {
    TaskRecord record = requireNonNull(task.record());
    if (!task.isPending() || record.getAttempts() > 0 || task.shownState() == Task.State.FIRING) {
      return startGeneration(task, request, dueTime);
    }
    if (task.isInDoubt() || task.mayHaveRun()) {
      // If it has run, a handler would take the same firing_id for a repeat, and skip it.
      TaskRecord.Builder samePayload = record.toBuilder().clearMarked();
      return startGeneration(task, samePayload, Math.max(dueTime, record.getDueTime()));
    }
    if (dueTime <= record.getDueTime()) {
      return Outcome.KEPT;
    }
    state.tasks().write(task, task.edit().setDueTime(dueTime).build());
    return Outcome.EXTENDED;
  }

  private Outcome startGeneration(LiveTask task, AddTaskRequest request, long dueTime) {
    TaskRecord.Builder record = TaskRecord.newBuilder();
    setPayload(record, request);
    return startGeneration(task, record, dueTime);
  }

  private Outcome startGeneration(LiveTask task, TaskRecord.Builder record, long dueTime) {
    record
        .setGeneration(state.journal().nextGeneration())
        .setState(Task.State.SCHEDULED)
        .setDueTime(dueTime)
        .setCreateTime(state.time().millis())
        // Of a task that has finished, the user has already been told all that is known.
        .setForebearMarked(task.isPending() && task.isMarked());
    state.holds().pin(task);
    state.tasks().write(task, record.build());
    return Outcome.REPLACED;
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
