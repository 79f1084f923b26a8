package io.tickwell.server.leader.tasks;

import io.tickwell.peer.v1.ShardReply;
import io.tickwell.server.leader.state.Caller;
import io.tickwell.server.leader.state.Job;
import io.tickwell.server.leader.state.QueueState;
import io.tickwell.server.leader.state.ShardState;
import io.tickwell.v1.BatchAddTasksRequest;
import io.tickwell.v1.BatchCancelTasksRequest;
import io.tickwell.v1.BatchGetTasksRequest;

/** Turns the calls that name tasks into jobs. */
public final class TaskCalls {
  private final ShardState state;
  private final Answers answers;

  public TaskCalls(ShardState state) {
    this.state = state;
    answers = new Answers(state);
  }

  public Job add(BatchAddTasksRequest batch, boolean showTasks, Caller caller) {
    Detail detail = showTasks ? Detail.WHOLE : Detail.NONE;
    return new BatchJob<>(
        state,
        answers,
        new AddRule(state),
        batch.getRequestsList(),
        batch.getRequestId(),
        detail,
        caller);
  }

  public Job cancel(BatchCancelTasksRequest batch, boolean showTasks, Caller caller) {
    Detail detail = showTasks ? Detail.WHOLE : Detail.NONE;
    return new BatchJob<>(
        state,
        answers,
        new CancelRule(state),
        batch.getRequestsList(),
        batch.getRequestId(),
        detail,
        caller);
  }

  public Job get(BatchGetTasksRequest batch, boolean showTasks, Caller caller) {
    Detail detail = showTasks ? Detail.WHOLE : Detail.SUMMARY;
    return new BatchJob<>(
        state, answers, new GetRule(), batch.getRequestsList(), "", detail, caller);
  }

  /** Counts a queue, once its oldest due task is in memory. */
  public Job count(String name, Caller caller) {
    return () -> {
      QueueState queue = state.queues().named(name);
      if (!queue.hasDue() && state.pager().catchUp(queue)) {
        return false;
      }
      ShardReply.Builder reply = ShardReply.newBuilder();
      if (queue.exists()) {
        reply.setCounts(queue.counts(state.time().millis()));
      }
      state.journal().answer(() -> caller.reply(reply.build()));
      return true;
    };
  }
}
