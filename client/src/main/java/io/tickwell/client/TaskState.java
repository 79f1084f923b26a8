package io.tickwell.client;

/** Where a task is in its life. */
public enum TaskState {
  /** Waiting for its due time, a retry or a worker. */
  SCHEDULED,
  /** A worker has it, or may have it. */
  FIRING,
  /** A handler returned, or a firing was acked. */
  DONE,
  /** It will not run. */
  CANCELLED,
  /** Its last allowed attempt failed, or its handler gave up. */
  DEAD,
  /** Its {@linkplain Task#expireAfter expiry} passed before an attempt succeeded. */
  EXPIRED
}
