package io.tickwell.wheelbench.threaded;

/**
 * One contestant, holding the timers of a batch. It makes a callback object for each, and keeps a
 * handle for cancelling. The wheels have a tick of 1 ms.
 */
interface ThreadedTimers {
  void add(int id, int delayMillis);

  boolean cancel(int id);

  /** Runs the action on the thread that keeps time, once it has taken in all earlier adds. */
  void interpose(Runnable action);

  long size();

  void close();
}
