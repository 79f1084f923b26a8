package io.tickwell.it.history;

import java.util.Arrays;

/** What a caller was told. The generation is zero where the answer has none. */
public record Answer(Outcome outcome, long generation) {
  /**
   * The API's outcomes of adds and cancels, the states that a get shows, and two kinds of error.
   */
  public enum Outcome {
    CREATED,
    REPLACED,
    KEPT,
    EXTENDED,
    ALREADY_EXISTS,
    ALREADY_FINISHED,
    ALREADY_FIRING,
    NOT_FOUND,
    FAILED_PRECONDITION,
    SCHEDULED,
    FIRING,
    DONE,
    CANCELLED,
    DEAD,
    EXPIRED,
    /** The call promised that it changed nothing. */
    REFUSED,
    /** The call may have acted, may still act, or may never. */
    UNKNOWN
  }

  /** From one of the API's or the SDK's enums. */
  public static Answer of(Enum<?> outcome, long generation) {
    return new Answer(Outcome.valueOf(outcome.name()), generation);
  }

  public static Answer of(Outcome outcome) {
    return new Answer(outcome, 0);
  }

  boolean is(Outcome... any) {
    return Arrays.asList(any).contains(outcome);
  }

  @Override
  public String toString() {
    return generation == 0 ? outcome.name() : outcome + " generation " + generation;
  }
}
