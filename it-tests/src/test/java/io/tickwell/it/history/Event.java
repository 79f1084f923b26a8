package io.tickwell.it.history;

import io.tickwell.client.IfExists;

/**
 * Something that a client saw happen to one task. It took effect at some instant from its start to
 * its end. Times are microseconds since 1970, on the clients' clock, which no fault touches.
 */
public sealed interface Event {
  /** The end of an event that was never confirmed. */
  long NEVER = Long.MAX_VALUE;

  long start();

  long end();

  /** A request and its answer. */
  sealed interface Call extends Event {
    Answer answer();
  }

  /**
   * @param payload a number that no other add has
   * @param due the earliest time at which it may fire
   */
  record Add(long start, long end, Answer answer, IfExists ifExists, long payload, long due)
      implements Call {}

  /** Its answer is the task's state, or an error. */
  record Reschedule(long start, long end, Answer answer, long due) implements Call {}

  record Cancel(long start, long end, Answer answer) implements Call {}

  record Get(long start, long end, Answer answer) implements Call {}

  /** A handler began at {@code end}. The leader had handed the task out at some time before. */
  record Run(long end, long generation, long payload, long due, boolean redelivered)
      implements Event {
    @Override
    public long start() {
      return Long.MIN_VALUE;
    }
  }

  /** From a handler's return until the cluster confirmed it. */
  record Ack(long start, long end, long generation) implements Event {}
}
