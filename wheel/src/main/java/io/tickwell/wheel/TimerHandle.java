package io.tickwell.wheel;

/** A timer of a {@link WheelTimer}. Any thread may use it, and it never stands for another one. */
public interface TimerHandle {
  /**
   * Stops the timer, and at once gives up its callback and its place among the pending timers.
   *
   * @return true if this call stopped it, so that the callback will not run, apart from a run of a
   *     repeating timer that is under way; false if it had already expired or been stopped
   */
  boolean cancel();

  /** True until the timer is stopped or, unless it repeats, its callback goes to the executor. */
  boolean isPending();
}
