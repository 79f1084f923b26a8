package io.tickwell.client;

import io.tickwell.v1.AddTaskRequest;

/** What a series does about occurrences that passed while it could not fire. */
public enum Missed {
  /** One firing stands for them all. */
  ONCE(AddTaskRequest.Missed.ONCE),
  /** Each fires, in order. */
  ALL(AddTaskRequest.Missed.ALL),
  /** None fires. An occurrence is dropped once the next is due, or it is a minute late. */
  SKIP(AddTaskRequest.Missed.SKIP);

  final AddTaskRequest.Missed proto;

  Missed(AddTaskRequest.Missed proto) {
    this.proto = proto;
  }
}
