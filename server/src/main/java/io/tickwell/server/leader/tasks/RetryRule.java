package io.tickwell.server.leader.tasks;

import io.tickwell.protocol.TaskKey;
import io.tickwell.server.leader.state.LiveTask;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.stored.v1.TaskRecord;
import io.tickwell.stored.v1.Verdict;
import io.tickwell.v1.Error;
import io.tickwell.v1.RetryTaskRequest;
import io.tickwell.v1.Task;

/** Revives a dead task. */
record RetryRule(ShardState state) implements Rule<RetryTaskRequest> {
  @Override
  public char method() {
    return 'R';
  }

  @Override
  public TaskKey key(RetryTaskRequest request) {
    return TaskKey.of(request.getQueue(), request.getId());
  }

  @Override
  public String requestId(RetryTaskRequest request) {
    return request.getRequestId();
  }

  @Override
  public Verdict.Builder decide(LiveTask task, RetryTaskRequest request) {
    if (task.record() == null) {
      return Rulings.notFound();
    }
    if (request.hasIfGeneration() && request.getIfGeneration() != task.generation()) {
      return Rulings.otherGeneration(task);
    }
    if (task.storedState() != Task.State.DEAD) {
      return Rulings.refused(
          Error.Code.FAILED_PRECONDITION,
          "the task is %s; only a dead task can be retried".formatted(task.shownState()));
    }
    revive(task);
    return Verdict.newBuilder();
  }

  void revive(LiveTask task) {
    TaskRecord.Builder record = task.edit();
    state
        .tasks()
        .write(
            task,
            record
                .setState(Task.State.SCHEDULED)
                .setRevived(true)
                .setEarlierAttempts(record.getAttempts())
                .setRetryTime(Math.max(state.time().millis(), record.getDueTime()))
                .clearFinishTime()
                .clearExpireAfter()
                .build());
  }
}
