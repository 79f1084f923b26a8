package io.tickwell.it.history;

import static io.tickwell.it.history.Answer.Outcome.ALREADY_EXISTS;
import static io.tickwell.it.history.Answer.Outcome.ALREADY_FINISHED;
import static io.tickwell.it.history.Answer.Outcome.ALREADY_FIRING;
import static io.tickwell.it.history.Answer.Outcome.CANCELLED;
import static io.tickwell.it.history.Answer.Outcome.CREATED;
import static io.tickwell.it.history.Answer.Outcome.DONE;
import static io.tickwell.it.history.Answer.Outcome.EXTENDED;
import static io.tickwell.it.history.Answer.Outcome.FAILED_PRECONDITION;
import static io.tickwell.it.history.Answer.Outcome.FIRING;
import static io.tickwell.it.history.Answer.Outcome.KEPT;
import static io.tickwell.it.history.Answer.Outcome.NOT_FOUND;
import static io.tickwell.it.history.Answer.Outcome.REPLACED;
import static io.tickwell.it.history.Answer.Outcome.SCHEDULED;
import static io.tickwell.it.history.Answer.Outcome.UNKNOWN;

import java.util.List;
import java.util.stream.Stream;

/**
 * One task as the API's documents describe it, with handlers that never fail. It shares no code
 * with the server.
 *
 * @param generation the highest that any answer has shown
 * @param named whether that is the current one, which is not so after an add with no answer
 * @param ran whether a handler has been given the current generation
 * @param movedTo the due time if a reschedule was the last to set it, else zero
 */
record Model(Phase phase, long payload, long generation, boolean named, boolean ran, long movedTo) {
  enum Phase {
    ABSENT,
    LIVE,
    ACKED,
    CANCELLED_IN_TIME,
    CANCELLED_TOO_LATE
  }

  static final Model START = new Model(Phase.ABSENT, 0, 0, true, false, 0);

  private record Step(Answer.Outcome outcome, Model next) {}

  /** The states that may follow. There are none if the event cannot happen in this one. */
  List<Model> after(Event event) {
    if (event instanceof Event.Run run) {
      return phase == Phase.LIVE
              && payload == run.payload()
              && (movedTo == 0 || movedTo == run.due())
          ? new Model(phase, payload, generation, named, true, movedTo).shownAs(run.generation())
          : List.of();
    }
    if (event instanceof Event.Ack ack) {
      return List.of(named && generation == ack.generation() ? in(Phase.ACKED) : this);
    }
    Answer answer = ((Event.Call) event).answer();
    return steps(event).stream()
        .filter(step -> answer.is(UNKNOWN, step.outcome))
        .flatMap(step -> step.next.shownAs(answer.generation()).stream())
        .toList();
  }

  private List<Step> steps(Event call) {
    if (call instanceof Event.Add add) {
      return add(add);
    }
    if (call instanceof Event.Reschedule move) {
      return reschedule(move);
    }
    return call instanceof Event.Cancel ? cancel() : get();
  }

  private List<Step> add(Event.Add add) {
    Model fresh = new Model(Phase.LIVE, add.payload(), generation, false, false, 0);
    if (phase != Phase.LIVE && phase != Phase.ACKED) {
      return List.of(new Step(CREATED, fresh));
    }
    Step replaced = new Step(REPLACED, fresh);
    // Extending a task that may have run starts a generation with the old payload.
    Step renewed = new Step(REPLACED, new Model(Phase.LIVE, payload, generation, false, false, 0));
    return switch (add.ifExists()) {
      case FAIL -> unchanged(ALREADY_EXISTS);
      case KEEP -> unchanged(phase == Phase.LIVE ? KEPT : ALREADY_FINISHED);
      case REPLACE -> List.of(replaced);
      case EXTEND ->
          phase == Phase.LIVE
              ? List.of(replaced, renewed, new Step(EXTENDED, dueAt(0)), new Step(KEPT, this))
              : List.of(replaced);
    };
  }

  private List<Step> reschedule(Event.Reschedule move) {
    if (phase == Phase.ABSENT) {
      return unchanged(NOT_FOUND);
    }
    Step refused = new Step(FAILED_PRECONDITION, this);
    return phase == Phase.LIVE && !ran
        ? List.of(new Step(SCHEDULED, dueAt(move.due())), refused)
        : List.of(refused);
  }

  private List<Step> cancel() {
    return switch (phase) {
      case ABSENT -> unchanged(NOT_FOUND);
      case LIVE ->
          List.of(
              new Step(CANCELLED, in(Phase.CANCELLED_IN_TIME)),
              new Step(ALREADY_FIRING, in(Phase.CANCELLED_TOO_LATE)));
      case ACKED, CANCELLED_IN_TIME -> unchanged(ALREADY_FINISHED);
      case CANCELLED_TOO_LATE -> unchanged(ALREADY_FIRING, ALREADY_FINISHED);
    };
  }

  private List<Step> get() {
    return switch (phase) {
      case ABSENT -> unchanged(NOT_FOUND);
      // Handing a task out is not logged, so a new leader may show a running one as scheduled.
      case LIVE -> unchanged(SCHEDULED, FIRING);
      case ACKED -> unchanged(DONE);
      case CANCELLED_IN_TIME -> unchanged(CANCELLED);
      case CANCELLED_TOO_LATE -> unchanged(FIRING, CANCELLED);
    };
  }

  private List<Model> shownAs(long shown) {
    if (shown == 0) {
      return List.of(this);
    }
    boolean fits = named ? shown == generation : shown > generation;
    return fits ? List.of(new Model(phase, payload, shown, true, ran, movedTo)) : List.of();
  }

  private List<Step> unchanged(Answer.Outcome... outcomes) {
    return Stream.of(outcomes).map(outcome -> new Step(outcome, this)).toList();
  }

  private Model in(Phase next) {
    return new Model(next, payload, generation, named, ran, movedTo);
  }

  private Model dueAt(long time) {
    return new Model(phase, payload, generation, named, ran, time);
  }
}
