package io.tickwell.server.leader.tasks;

import io.tickwell.protocol.TaskKey;
import io.tickwell.protocol.Times;
import io.tickwell.server.leader.state.LiveTask;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.stored.v1.Verdict;
import io.tickwell.v1.Error;
import io.tickwell.v1.RescheduleTaskRequest;
import io.tickwell.v1.Task;

/** Moves a task, unless a handler has it or may have run it. */
record RescheduleRule(ShardState state) implements Rule<RescheduleTaskRequest> {
  @Override
  public char method() {
    return 'S';
  }

  @Override
  public TaskKey key(RescheduleTaskRequest request) {
    return TaskKey.of(request.getQueue(), request.getId());
  }

  @Override
  public String requestId(RescheduleTaskRequest request) {
    return request.getRequestId();
  }

  @Override
  public boolean mustWait(LiveTask task, RescheduleTaskRequest request) {
    return task.isInDoubt();
  }

  @Override
  public Verdict.Builder decide(LiveTask task, RescheduleTaskRequest request) {
    if (task.record() == null) {
      return Rulings.notFound();
    }
    if (request.hasIfGeneration() && request.getIfGeneration() != task.generation()) {
      return Rulings.otherGeneration(task);
    }
    if (task.shownState() != Task.State.SCHEDULED) {
      return Rulings.refused(
          Error.Code.FAILED_PRECONDITION,
          "the task is %s, so it cannot be rescheduled".formatted(task.shownState()));
    }
    if (task.mayHaveRun()) {
      return Rulings.refused(
          Error.Code.FAILED_PRECONDITION,
          "the task may have run on a worker that did not report, so it cannot be rescheduled");
    }
    long dueTime =
        request.hasDueTime()
            ? Times.millis(request.getDueTime())
            : Times.millisAfter(state.time().micros(), request.getDelay());
    state.tasks().write(task, task.edit().setDueTime(dueTime).clearRetryTime().build());
    return Verdict.newBuilder();
  }
}
