package io.tickwell.client;

import java.time.Instant;

/**
 * What an add did.
 *
 * @param id the task's id
 * @param outcome whether and how the task changed
 * @param generation the id's generation after the call
 * @param dueTime the task's due time after the call
 */
public record AddResult(String id, Outcome outcome, long generation, Instant dueTime) {
  /** All but the first come from an {@link IfExists} policy. */
  public enum Outcome {
    CREATED,
    KEPT,
    ALREADY_FINISHED,
    REPLACED,
    EXTENDED
  }
}
