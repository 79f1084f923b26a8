package io.tickwell.server.leader.tasks;

import io.tickwell.protocol.TaskKey;
import io.tickwell.server.leader.state.LiveTask;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.stored.v1.Verdict;
import io.tickwell.v1.CancelTaskRequest;
import io.tickwell.v1.CancelTaskResponse.Outcome;
import io.tickwell.v1.Error;
import io.tickwell.v1.Task;

/** Cancels a task, and says CANCELLED only if no handler can be running it or about to. */
record CancelRule(ShardState state) implements Rule<CancelTaskRequest> {
  @Override
  public char method() {
    return 'C';
  }

  @Override
  public TaskKey key(CancelTaskRequest request) {
    return TaskKey.of(request.getQueue(), request.getId());
  }

  @Override
  public String requestId(CancelTaskRequest request) {
    return request.getRequestId();
  }

  @Override
  public Verdict.Builder decide(LiveTask task, CancelTaskRequest request) {
    Verdict.Builder verdict = Verdict.newBuilder();
    if (task.record() == null) {
      return verdict.setCancelled(Outcome.NOT_FOUND);
    }
    if (request.hasIfGeneration() && request.getIfGeneration() != task.generation()) {
      return verdict.setRefused(Error.Code.FAILED_PRECONDITION);
    }
    boolean pending = task.isPending();
    if (pending) {
      state.holds().pin(task);
      state.tasks().write(task, state.finished(task, Task.State.CANCELLED).build());
    }
    if (task.storedState() == Task.State.CANCELLED && (task.hold() != null || task.isMarked())) {
      return verdict.setCancelled(Outcome.ALREADY_FIRING);
    }
    return verdict.setCancelled(pending ? Outcome.CANCELLED : Outcome.ALREADY_FINISHED);
  }
}
