package io.tickwell.server.leader.tasks;

import io.tickwell.protocol.TaskKey;
import io.tickwell.server.leader.state.LiveTask;
import io.tickwell.stored.v1.Verdict;
import io.tickwell.v1.GetTaskRequest;

/** Looks a task up. */
record GetRule() implements Rule<GetTaskRequest> {
  @Override
  public char method() {
    return 'G';
  }

  @Override
  public TaskKey key(GetTaskRequest request) {
    return TaskKey.of(request.getQueue(), request.getId());
  }

  @Override
  public String requestId(GetTaskRequest request) {
    return "";
  }

  @Override
  public Verdict.Builder decide(LiveTask task, GetTaskRequest request) {
    return task.record() == null ? Rulings.notFound() : Verdict.newBuilder();
  }
}
