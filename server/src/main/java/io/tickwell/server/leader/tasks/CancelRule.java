package io.tickwell.server.leader.tasks;

import io.tickwell.protocol.TaskKey;
import io.tickwell.server.leader.life.Endings;
import io.tickwell.server.leader.state.LiveTask;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.stored.v1.Verdict;
import io.tickwell.v1.CancelTaskRequest;
import io.tickwell.v1.CancelTaskResponse.Outcome;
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
      // A task that was purged may still be out.
      return verdict.setCancelled(task.hold() == null ? Outcome.NOT_FOUND : Outcome.ALREADY_FIRING);
    }
    if (request.hasIfGeneration() && request.getIfGeneration() != task.generation()) {
      return Rulings.otherGeneration(task);
    }
    boolean cancels =
        task.isPending() || (request.getIncludeDead() && task.storedState() == Task.State.DEAD);
    if (cancels) {
      new Endings(state).cancel(task);
    }
    if (task.storedState() == Task.State.CANCELLED && (task.hold() != null || task.isMarked())) {
      return verdict.setCancelled(Outcome.ALREADY_FIRING);
    }
    return verdict.setCancelled(cancels ? Outcome.CANCELLED : Outcome.ALREADY_FINISHED);
  }
}
