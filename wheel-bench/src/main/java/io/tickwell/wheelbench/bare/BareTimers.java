package io.tickwell.wheelbench.bare;

/** One contestant, holding the timers of a batch. It keeps a handle to each, for cancelling. */
interface BareTimers {
  void add(int id, long deadline);

  boolean cancel(int id);

  /** Finishes any work that cancelling has put off. */
  default void purge() {}

  /** Called for each millisecond in turn. */
  void advance(long now);

  long size();
}
