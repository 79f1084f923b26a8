package io.tickwell.client;

import io.tickwell.v1.AddTaskRequest;

/** What an add does if its id is live, or finished within retention. A cancelled id is free. */
public enum IfExists {
  /** Fail with {@code ALREADY_EXISTS}. */
  FAIL(AddTaskRequest.IfExists.FAIL),
  /** Change nothing. */
  KEEP(AddTaskRequest.IfExists.KEEP),
  /** Start a new generation, which waits for the old one if that is firing. */
  REPLACE(AddTaskRequest.IfExists.REPLACE),
  /** Move the due time later, never earlier. Once the task has begun to fire, replace it. */
  EXTEND(AddTaskRequest.IfExists.EXTEND);

  final AddTaskRequest.IfExists proto;

  IfExists(AddTaskRequest.IfExists proto) {
    this.proto = proto;
  }
}
