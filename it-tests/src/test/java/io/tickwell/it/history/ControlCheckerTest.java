package io.tickwell.it.history;

import static io.tickwell.it.history.Answer.Outcome.CREATED;
import static io.tickwell.it.history.Answer.Outcome.DEAD;
import static io.tickwell.it.history.Answer.Outcome.DONE;
import static io.tickwell.it.history.Answer.Outcome.EXPIRED;
import static io.tickwell.it.history.Answer.Outcome.FAILED_PRECONDITION;
import static io.tickwell.it.history.Answer.Outcome.NOT_FOUND;
import static io.tickwell.it.history.Answer.Outcome.SCHEDULED;
import static io.tickwell.it.history.Answer.Outcome.UNKNOWN;
import static io.tickwell.it.history.ControlChecker.Breach.OVER_MAX_IN_FLIGHT;
import static io.tickwell.it.history.ControlChecker.Breach.RAN_AFTER_EXPIRY;
import static io.tickwell.it.history.ControlChecker.Breach.RAN_WHILE_PAUSED;
import static io.tickwell.it.history.ControlChecker.Breach.RETRIED_WHILE_ALIVE;
import static io.tickwell.it.history.ControlChecker.Breach.RUN_MISSING;
import static io.tickwell.it.history.ControlChecker.Breach.RUN_UNASKED;
import static io.tickwell.it.history.ControlChecker.Breach.WRONG_ENDING;
import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.it.history.Answer.Outcome;
import io.tickwell.it.history.ControlChecker.Call;
import io.tickwell.it.history.ControlChecker.Ending;
import io.tickwell.it.history.ControlChecker.Life;
import io.tickwell.it.history.ControlChecker.Pause;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Made-up lives, in seconds. The queue allows two in flight and is paused from 100 to 200. A call
 * takes 1 s, a run 5 s, and every task finishes at 300.
 */
class ControlCheckerTest {
  private static final long SECOND = 1_000_000;

  @Test
  void eachRetryOfADeadTaskRunsItOnce() {
    assertThat(check(dying(call(30, SCHEDULED), 10, 40))).isEmpty();
    assertThat(check(dying(call(30, SCHEDULED), 10))).containsExactly(RUN_MISSING);
    assertThat(check(dying(call(30, SCHEDULED), 10, 40, 50))).containsExactly(RUN_UNASKED);
  }

  @Test
  void aDeadTaskRunsOnlyAfterARetryThatMayHaveActed() {
    assertThat(check(dying(call(30, UNKNOWN), 10))).isEmpty();
    assertThat(check(dying(call(30, UNKNOWN), 10, 40))).isEmpty();
    assertThat(check(dying(call(30, UNKNOWN), 10, 20))).containsExactly(RUN_UNASKED);
    assertThat(check(dying(call(30, FAILED_PRECONDITION), 10, 40))).containsExactly(RUN_UNASKED);
  }

  @Test
  void aRunningTaskCannotBeRetried() {
    assertThat(check(dying(call(12, SCHEDULED), 10, 40))).containsExactly(RETRIED_WHILE_ALIVE);
  }

  @Test
  void aTaskEndsAsItsHandlerSays() {
    assertThat(check(plain(10, 999, DONE, 10))).isEmpty();
    assertThat(check(plain(10, 999, DONE))).containsExactly(RUN_MISSING);
    assertThat(check(plain(10, 999, DEAD, 10))).containsExactly(WRONG_ENDING);
    assertThat(check(plain(10, 999, SCHEDULED))).containsExactly(WRONG_ENDING);
    assertThat(check(plain(10, 999, NOT_FOUND))).containsExactly(WRONG_ENDING);
  }

  @Test
  void aTaskExpiresOnlyOnceItsTimeIsUpAndItHasNotRun() {
    assertThat(check(plain(10, 300, EXPIRED))).isEmpty();
    assertThat(check(plain(10, 301, EXPIRED))).containsExactly(WRONG_ENDING);
    assertThat(check(plain(10, 20, EXPIRED, 10))).containsExactly(WRONG_ENDING);
  }

  @Test
  void aTaskThatCannotHaveGoneOutInTimeMustNotRun() {
    assertThat(check(plain(10, 20, DONE, 25))).isEmpty();
    assertThat(check(plain(150, 160, DONE, 200))).containsExactly(RAN_AFTER_EXPIRY);
  }

  @Test
  void onlyWhatMayHaveGoneOutBeforeAPauseRunsDuringIt() {
    assertThat(check(plain(99, 999, DONE, 150))).isEmpty();
    assertThat(check(plain(101, 999, DONE, 200))).isEmpty();
    assertThat(check(plain(101, 999, DONE, 150))).containsExactly(RAN_WHILE_PAUSED);
    assertThat(check(dying(call(120, SCHEDULED), 10, 150))).containsExactly(RAN_WHILE_PAUSED);
  }

  @Test
  void noMoreRunAtOnceThanTheLimit() {
    Life first = plain(10, 999, DONE, 10);

    assertThat(check(first, first, plain(10, 999, DONE, 15))).isEmpty();
    assertThat(check(first, first, plain(10, 999, DONE, 14))).containsExactly(OVER_MAX_IN_FLIGHT);
  }

  private static Set<ControlChecker.Breach> check(Life... lives) {
    return ControlChecker.check(List.of(lives), List.of(new Pause(100 * SECOND, 200 * SECOND)), 2)
        .keySet();
  }

  private static Life plain(int due, int expiry, Outcome state, int... runs) {
    return life(due, expiry * SECOND, List.of(), state, runs);
  }

  private static Life dying(Call retry, int... runs) {
    return life(10, Event.NEVER, List.of(retry), DEAD, runs);
  }

  private static Life life(int due, long expiry, List<Call> retries, Outcome state, int... runs) {
    return new Life(
        "task",
        call(0, CREATED),
        due * SECOND,
        expiry,
        !retries.isEmpty(),
        retries,
        IntStream.of(runs)
            .mapToObj(at -> new Attempt("a", due * SECOND, at * SECOND, (at + 5) * SECOND, true))
            .toList(),
        new Ending(Answer.of(state), 300 * SECOND));
  }

  private static Call call(int at, Outcome outcome) {
    return new Call(at * SECOND, (at + 1) * SECOND, Answer.of(outcome));
  }
}
