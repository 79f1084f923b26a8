package io.tickwell.server.leader.tasks;

import io.tickwell.protocol.TaskKey;
import io.tickwell.server.leader.state.LiveTask;
import io.tickwell.stored.v1.TaskRecord;
import io.tickwell.stored.v1.Verdict;

/** How one kind of request is decided. */
interface Rule<R> {
  /** Keeps apart the answers of different methods that are sent the same request_id. */
  char method();

  TaskKey key(R request);

  /** Empty if the request has none. */
  String requestId(R request);

  /**
   * Whether the request cannot be decided yet. It is then asked again after the queue's next grant
   * or review.
   */
  default boolean mustWait(LiveTask task, R request) {
    return false;
  }

  /** Whether each request may be one more pending task. */
  default boolean adds() {
    return false;
  }

  /** Makes the change, if any, and returns the result without the task's details. */
  Verdict.Builder decide(LiveTask task, R request);

  /** Adds the payload that a stored answer leaves out, if the request itself tells it. */
  default void restorePayload(Verdict verdict, R request, TaskRecord.Builder record) {}
}
