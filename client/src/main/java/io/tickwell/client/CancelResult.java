package io.tickwell.client;

/**
 * What a cancel did.
 *
 * @param id the task's id
 * @param outcome whether the cancel came in time
 * @param generation the generation that it met, or zero if there was none
 */
public record CancelResult(String id, Outcome outcome, long generation) {
  /** Whether a cancel came in time. */
  public enum Outcome {
    /** It will not run. */
    CANCELLED,
    /** It may be running or have run. There will be no further attempt. */
    ALREADY_FIRING,
    /** It was done, dead, expired or cancelled before this call. */
    ALREADY_FINISHED,
    /** The id is unknown, or its retention has passed. */
    NOT_FOUND
  }

  /** Whether this call made sure that the task will not run. */
  public boolean cancelled() {
    return outcome == Outcome.CANCELLED;
  }
}
