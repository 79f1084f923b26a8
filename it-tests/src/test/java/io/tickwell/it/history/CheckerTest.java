package io.tickwell.it.history;

import static io.tickwell.it.history.Answer.Outcome.ALREADY_FIRING;
import static io.tickwell.it.history.Answer.Outcome.CANCELLED;
import static io.tickwell.it.history.Answer.Outcome.CREATED;
import static io.tickwell.it.history.Answer.Outcome.DONE;
import static io.tickwell.it.history.Answer.Outcome.EXTENDED;
import static io.tickwell.it.history.Answer.Outcome.FAILED_PRECONDITION;
import static io.tickwell.it.history.Answer.Outcome.FIRING;
import static io.tickwell.it.history.Answer.Outcome.NOT_FOUND;
import static io.tickwell.it.history.Answer.Outcome.REFUSED;
import static io.tickwell.it.history.Answer.Outcome.REPLACED;
import static io.tickwell.it.history.Answer.Outcome.SCHEDULED;
import static io.tickwell.it.history.Answer.Outcome.UNKNOWN;
import static io.tickwell.it.history.Checker.Breach.DOUBLED;
import static io.tickwell.it.history.Checker.Breach.EARLY;
import static io.tickwell.it.history.Checker.Breach.FIRED_AFTER_CANCELLED;
import static io.tickwell.it.history.Checker.Breach.LOST;
import static io.tickwell.it.history.Checker.Breach.NOT_LINEARIZABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.client.IfExists;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Made-up histories. A call takes 5 µs; an add's payload is its start, and it is due 20 µs later.
 */
class CheckerTest {
  private static final Event FIRST_ADD = add(10, IfExists.FAIL, CREATED, 1);
  private static final Event FIRST_RUN = run(40, 10, 1);
  private static final Event FIRST_ACK = new Event.Ack(41, 45, 1);

  @Test
  void aTaskThatRunsOnceOnTimeIsFine() {
    assertThat(
            check(
                get(0, NOT_FOUND, 0),
                FIRST_ADD,
                get(20, SCHEDULED, 1),
                FIRST_RUN,
                FIRST_ACK,
                get(50, DONE, 1)))
        .isEmpty();
  }

  @Test
  void anAcknowledgedTaskThatVanishesIsLost() {
    assertThat(check(FIRST_ADD, get(90, NOT_FOUND, 0))).contains(LOST);
  }

  @Test
  void aTaskThatIsDoneWithoutARunIsLost() {
    assertThat(check(FIRST_ADD, get(90, DONE, 1))).contains(LOST);
  }

  @Test
  void aTaskThatIsStillWaitingAtTheEndIsLost() {
    assertThat(check(add(10, IfExists.FAIL, UNKNOWN, 0), get(90, SCHEDULED, 1)))
        .containsExactly(LOST);
  }

  @Test
  void aCancelledOrReplacedTaskIsNotLost() {
    assertThat(
            check(
                FIRST_ADD,
                add(20, IfExists.REPLACE, REPLACED, 2),
                cancel(30, CANCELLED, 2),
                get(90, CANCELLED, 2)))
        .isEmpty();
  }

  @Test
  void aRunBeforeTheRequestedTimeIsEarly() {
    assertThat(check(FIRST_ADD, run(29, 10, 1))).containsExactly(EARLY);
    assertThat(check(FIRST_ADD, run(30, 10, 1))).isEmpty();
  }

  @Test
  void aRunBeforeTheTimeThatItStatesIsEarly() {
    assertThat(check(FIRST_ADD, new Event.Run(40, 1, 10, 41, false))).containsExactly(EARLY);
  }

  @Test
  void aRunBeforeAnExtendedTimeIsEarly() {
    assertThat(check(FIRST_ADD, add(25, IfExists.EXTEND, EXTENDED, 1), FIRST_RUN))
        .containsExactly(EARLY);
  }

  @Test
  void aRescheduledTaskRunsAtItsNewTime() {
    assertThat(check(FIRST_ADD, move(16, SCHEDULED, 1, 25), runDueAt(25))).isEmpty();
    assertThat(check(FIRST_ADD, move(16, SCHEDULED, 1, 60), runDueAt(60))).isEmpty();
    assertThat(check(FIRST_ADD, move(16, SCHEDULED, 1, 60), runDueAt(30)))
        .containsExactly(NOT_LINEARIZABLE);
  }

  @Test
  void onlyARescheduleThatMayHaveActedExcusesAnEarlierRun() {
    assertThat(check(FIRST_ADD, move(16, UNKNOWN, 0, 25), runDueAt(25))).isEmpty();
    assertThat(check(FIRST_ADD, move(16, UNKNOWN, 0, 26), runDueAt(25))).containsExactly(EARLY);
    assertThat(check(FIRST_ADD, move(16, FAILED_PRECONDITION, 0, 25), runDueAt(25)))
        .containsExactly(EARLY);
  }

  @Test
  void aMovedTimeIsStillGoodInTheGenerationThatAnExtendStarts() {
    Event extend =
        new Event.Add(20, 22, new Answer(Answer.Outcome.REPLACED, 2), IfExists.EXTEND, 20, 21);
    Event run = new Event.Run(25, 2, 10, 25, false);
    assertThat(check(FIRST_ADD, move(16, SCHEDULED, 1, 25), extend, run)).isEmpty();
    assertThat(check(FIRST_ADD, extend, run)).contains(EARLY);
  }

  @Test
  void aTaskThatHasRunCannotBeRescheduled() {
    assertThat(check(FIRST_ADD, FIRST_RUN, move(50, FAILED_PRECONDITION, 0, 70))).isEmpty();
    assertThat(check(FIRST_ADD, FIRST_RUN, move(50, SCHEDULED, 1, 70)))
        .containsExactly(NOT_LINEARIZABLE);
  }

  @Test
  void aSecondRunIsDoubledEvenIfItSaysRedelivered() {
    assertThat(check(FIRST_ADD, FIRST_RUN, new Event.Run(60, 1, 10, 0, true)))
        .containsExactly(DOUBLED);
  }

  @Test
  void anAddThatActsTwiceIsDoubled() {
    assertThat(check(add(10, IfExists.REPLACE, UNKNOWN, 0), FIRST_RUN, run(60, 10, 2)))
        .containsExactlyInAnyOrder(DOUBLED, NOT_LINEARIZABLE);
  }

  @Test
  void anExtensionMayRunTheOldPayloadInANewGeneration() {
    assertThat(check(FIRST_ADD, FIRST_RUN, add(42, IfExists.EXTEND, REPLACED, 2), run(70, 10, 2)))
        .isEmpty();
  }

  @Test
  void onlyAlreadyFiringAllowsARun() {
    assertThat(check(FIRST_ADD, cancel(30, CANCELLED, 1), FIRST_RUN))
        .containsExactly(FIRED_AFTER_CANCELLED);
    assertThat(
            check(FIRST_ADD, cancel(30, ALREADY_FIRING, 1), FIRST_RUN, FIRST_ACK, get(90, DONE, 1)))
        .isEmpty();
  }

  @Test
  void aStaleReadIsNotLinearizable() {
    assertThat(check(FIRST_ADD, get(20, NOT_FOUND, 0), FIRST_RUN))
        .containsExactly(NOT_LINEARIZABLE);
    assertThat(check(FIRST_ADD, get(14, NOT_FOUND, 0), FIRST_RUN)).isEmpty();
  }

  @Test
  void aForgottenAckIsNotLinearizable() {
    assertThat(check(FIRST_ADD, FIRST_RUN, FIRST_ACK, get(50, FIRING, 1), get(90, DONE, 1)))
        .containsExactly(NOT_LINEARIZABLE);
  }

  @Test
  void twoCallersCannotBothCreateOrBothCancel() {
    assertThat(check(FIRST_ADD, add(11, IfExists.FAIL, CREATED, 2), FIRST_RUN, run(41, 11, 2)))
        .containsExactly(NOT_LINEARIZABLE);
    assertThat(check(FIRST_ADD, cancel(20, CANCELLED, 1), cancel(21, CANCELLED, 1)))
        .containsExactly(NOT_LINEARIZABLE);
  }

  @Test
  void aGenerationCannotBeReused() {
    assertThat(check(FIRST_ADD, cancel(20, CANCELLED, 1), add(50, IfExists.FAIL, CREATED, 1)))
        .containsExactly(NOT_LINEARIZABLE);
  }

  @Test
  void aRefusedAddCannotRun() {
    assertThat(check(add(10, IfExists.FAIL, REFUSED, 0), FIRST_RUN))
        .containsExactly(NOT_LINEARIZABLE);
  }

  @Test
  void anUnknownCallMayActAtOnceOrLateOrNever() {
    Event unknown = add(10, IfExists.FAIL, UNKNOWN, 0);

    assertThat(check(unknown, get(20, SCHEDULED, 1), FIRST_RUN)).isEmpty();
    assertThat(check(unknown, get(20, NOT_FOUND, 0), FIRST_RUN)).isEmpty();
    assertThat(check(unknown, get(90, NOT_FOUND, 0))).isEmpty();
    assertThat(check(FIRST_ADD, cancel(20, UNKNOWN, 0), get(90, CANCELLED, 1))).isEmpty();
    assertThat(check(FIRST_ADD, cancel(20, UNKNOWN, 0), FIRST_RUN, FIRST_ACK, get(90, DONE, 1)))
        .isEmpty();
  }

  @Test
  void anUnknownCallCannotActBeforeItIsMadeOrBeUndone() {
    Event unknown = add(10, IfExists.FAIL, UNKNOWN, 0);

    assertThat(check(get(0, SCHEDULED, 1), unknown, FIRST_RUN)).containsExactly(NOT_LINEARIZABLE);
    assertThat(check(unknown, get(20, SCHEDULED, 1), get(90, NOT_FOUND, 0)))
        .containsExactly(NOT_LINEARIZABLE);
  }

  private static Set<Checker.Breach> check(Event... events) {
    History history = new History();
    Stream.of(events).forEach(event -> history.add("task", event));
    return Checker.check(history).keySet();
  }

  private static Event add(long at, IfExists ifExists, Answer.Outcome outcome, long generation) {
    return new Event.Add(at, at + 5, new Answer(outcome, generation), ifExists, at, at + 20);
  }

  private static Event move(long at, Answer.Outcome outcome, long generation, long due) {
    return new Event.Reschedule(at, at + 5, new Answer(outcome, generation), due);
  }

  private static Event runDueAt(long due) {
    return new Event.Run(due, 1, 10, due, false);
  }

  private static Event cancel(long at, Answer.Outcome outcome, long generation) {
    return new Event.Cancel(at, at + 5, new Answer(outcome, generation));
  }

  private static Event get(long at, Answer.Outcome outcome, long generation) {
    return new Event.Get(at, at + 5, new Answer(outcome, generation));
  }

  private static Event run(long at, long payload, long generation) {
    return new Event.Run(at, generation, payload, 0, false);
  }
}
