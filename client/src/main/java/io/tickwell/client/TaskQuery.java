package io.tickwell.client;

import static com.google.common.base.Preconditions.checkArgument;

import io.tickwell.protocol.Limits;
import io.tickwell.v1.ListTasksRequest;

/** Which of a queue's tasks to list. It is immutable: each method returns a changed copy. */
public final class TaskQuery {
  final ListTasksRequest request;

  private TaskQuery(ListTasksRequest.Builder request) {
    this.request = request.build();
  }

  /** The tasks that are scheduled or firing. */
  public static TaskQuery unfinished() {
    return new TaskQuery(ListTasksRequest.newBuilder());
  }

  /** The tasks in one state. */
  public static TaskQuery inState(TaskState state) {
    return new TaskQuery(
        ListTasksRequest.newBuilder().setState(io.tickwell.v1.Task.State.valueOf(state.name())));
  }

  /** The most tasks on a page, from 1 to 10,000. The default is 100. */
  public TaskQuery pageSize(int tasks) {
    checkArgument(
        tasks > 0 && tasks <= Limits.BATCH_ITEMS,
        "page_size must be from 1 to %s",
        Limits.BATCH_ITEMS);
    return new TaskQuery(request.toBuilder().setPageSize(tasks));
  }

  /** Goes on from a page's {@link Page#nextToken}. An empty token is the start. */
  public TaskQuery pageToken(String token) {
    return new TaskQuery(request.toBuilder().setPageToken(token));
  }
}
