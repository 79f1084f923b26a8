package io.tickwell.server.leader.tasks;

/** How much of a task's record a verdict carries. */
enum Detail {
  NONE,
  /** No payload, headers or last error. */
  SUMMARY,
  WHOLE
}
