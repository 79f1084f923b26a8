package io.tickwell.server.leader.tasks;

import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.server.leader.state.Answers;
import io.tickwell.server.leader.state.Caller;
import io.tickwell.server.leader.state.Job;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.v1.BatchAddTasksRequest;
import io.tickwell.v1.BatchCancelTasksRequest;
import io.tickwell.v1.BatchGetTasksRequest;
import io.tickwell.v1.RescheduleTaskRequest;
import io.tickwell.v1.RetryTaskRequest;
import java.util.List;
import java.util.function.Consumer;

/** Turns the calls that name tasks into jobs. */
public final class TaskCalls {
  private final ShardState state;
  private final BatchJob.Setting setting;

  /** The lane takes back the jobs that have had to wait. */
  public TaskCalls(ShardState state, Answers answers, Consumer<Job> lane) {
    this.state = state;
    setting = new BatchJob.Setting(state, answers, lane);
  }

  public Job add(BatchAddTasksRequest batch, boolean showTasks, Caller caller) {
    return new BatchJob<>(
        setting,
        new AddRule(state, new CapWait(state.time())),
        batch.getRequestsList(),
        batch.getRequestId(),
        showTasks ? Detail.WHOLE : Detail.NONE,
        caller);
  }

  public Job cancel(BatchCancelTasksRequest batch, boolean showTasks, Caller caller) {
    return new BatchJob<>(
        setting,
        new CancelRule(state),
        batch.getRequestsList(),
        batch.getRequestId(),
        showTasks ? Detail.WHOLE : Detail.NONE,
        caller);
  }

  public Job get(BatchGetTasksRequest batch, boolean showTasks, Caller caller) {
    return new BatchJob<>(
        setting,
        new GetRule(),
        batch.getRequestsList(),
        "",
        showTasks ? Detail.WHOLE : Detail.SUMMARY,
        caller);
  }

  public Job reschedule(RescheduleTaskRequest request, Caller caller) {
    return new BatchJob<>(
        setting, new RescheduleRule(state), List.of(request), "", Detail.WHOLE, caller);
  }

  public Job retry(RetryTaskRequest request, Caller caller) {
    return new BatchJob<>(
        setting, new RetryRule(state), List.of(request), "", Detail.WHOLE, caller);
  }

  public Job list(ShardRequest.List request, Caller caller) {
    return new ListJob(state, request, caller);
  }

  public Job clearDead(ShardRequest.ClearDead request, Caller caller) {
    return new ClearDeadJob(state, setting.answers(), request, caller);
  }
}
