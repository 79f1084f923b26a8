package io.tickwell.it.api;

import static io.tickwell.it.fixture.Refusals.assertRefused;
import static io.tickwell.it.fixture.Requests.after;
import static io.tickwell.it.fixture.Requests.later;
import static io.tickwell.it.fixture.Requests.now;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Status;
import io.tickwell.it.fixture.Requests;
import io.tickwell.protocol.Times;
import io.tickwell.v1.AddTaskRequest.IfExists;
import io.tickwell.v1.AddTaskResponse;
import io.tickwell.v1.AddTaskResponse.Outcome;
import io.tickwell.v1.Firing;
import io.tickwell.v1.Task;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class IfExistsIT extends OnEachTopology {
  @ParameterizedTest
  @EnumSource(names = "UNRECOGNIZED", mode = EnumSource.Mode.EXCLUDE)
  void anUnknownIdIsCreated(IfExists policy) {
    AddTaskResponse added = addAgain(policy);

    assertThat(added.getOutcome()).isEqualTo(Outcome.CREATED);
    assertThat(added.hasPreviousState()).isFalse();
  }

  @ParameterizedTest
  @EnumSource(names = {"SCHEDULED", "FIRING", "DONE"})
  void failRefusesAnIdInUse(Task.State state) {
    Task old = taskThatIs(state);

    assertRefused(Status.Code.ALREADY_EXISTS, () -> addAgain(IfExists.FAIL));

    assertThat(api.get(queue, ID)).isEqualTo(old);
  }

  @ParameterizedTest
  @CsvSource({"SCHEDULED, KEPT", "FIRING, KEPT", "DONE, ALREADY_FINISHED"})
  void keepChangesNothing(Task.State state, Outcome outcome) {
    Task old = taskThatIs(state);

    AddTaskResponse added = addAgain(IfExists.KEEP);

    assertThat(added.getOutcome()).isEqualTo(outcome);
    assertThat(added.getPreviousState()).isEqualTo(state);
    assertThat(added.getTask()).isEqualTo(old).isEqualTo(api.get(queue, ID));
  }

  @ParameterizedTest
  @CsvSource({
    "REPLACE, SCHEDULED, REPLACED",
    "REPLACE, DONE, REPLACED",
    "EXTEND, DONE, REPLACED",
    "FAIL, CANCELLED, CREATED",
    "KEEP, CANCELLED, CREATED",
    "REPLACE, CANCELLED, CREATED",
    "EXTEND, CANCELLED, CREATED"
  })
  void startsANewGeneration(IfExists policy, Task.State state, Outcome outcome) {
    Task old = taskThatIs(state);

    AddTaskResponse added = addAgain(policy);

    assertThat(added.getOutcome()).isEqualTo(outcome);
    assertThat(added.getPreviousState()).isEqualTo(state);
    assertThat(added.getTask().getGeneration()).isGreaterThan(old.getGeneration());
    assertFiresAfresh(added.getTask());
  }

  @ParameterizedTest
  @EnumSource(names = {"REPLACE", "EXTEND"})
  void aNewGenerationWaitsForTheFiringOne(IfExists policy) {
    Firing old = fire();

    AddTaskResponse added = addAgain(policy);

    assertThat(added.getOutcome()).isEqualTo(Outcome.REPLACED);
    assertThat(added.getPreviousState()).isEqualTo(Task.State.FIRING);
    assertThat(added.getTask().getGeneration()).isGreaterThan(old.getGeneration());
    assertNothingFires();
    api.ack(old);
    assertThat(assertFiresAfresh(added.getTask()).getFiringId()).isNotEqualTo(old.getFiringId());
  }

  @Test
  void extendMovesTheDueTimeLaterAndKeepsThePayload() {
    Task old = api.add(now(queue, ID).setText("old")).getTask();

    AddTaskResponse added = api.add(later(queue, ID).setText("new").setIfExists(IfExists.EXTEND));

    Task task = added.getTask();
    assertThat(added.getOutcome()).isEqualTo(Outcome.EXTENDED);
    assertThat(task.getGeneration()).isEqualTo(old.getGeneration());
    assertThat(task.getText()).isEqualTo("old");
    assertThat(Times.instant(task.getDueTime()))
        .isAfterOrEqualTo(Times.instant(old.getDueTime()).plus(Requests.FAR));
    assertNothingFires();
  }

  @Test
  void anExtendedTaskFiresAtItsNewTime() {
    api.add(after(queue, ID, ofMillis(100)));
    Task task = api.add(after(queue, ID, ofMillis(700)).setIfExists(IfExists.EXTEND)).getTask();

    Firing firing = api.take(queue);

    assertThat(firing.getDueTime()).isEqualTo(task.getDueTime());
    assertThat(Instant.now()).isAfterOrEqualTo(Times.instant(task.getDueTime()));
  }

  @Test
  void extendNeverMovesTheDueTimeEarlier() {
    Task old = taskThatIs(Task.State.SCHEDULED);

    assertThat(addAgain(IfExists.EXTEND).getOutcome()).isEqualTo(Outcome.KEPT);

    assertThat(api.get(queue, ID)).isEqualTo(old);
    assertNothingFires();
  }

  private AddTaskResponse addAgain(IfExists policy) {
    return api.add(now(queue, ID).setText("new").setIfExists(policy));
  }

  private Firing assertFiresAfresh(Task task) {
    Firing firing = api.take(queue);
    assertThat(firing.getGeneration()).isEqualTo(task.getGeneration());
    assertThat(firing.getText()).isEqualTo("new");
    assertThat(firing.getAttempt()).isOne();
    assertThat(firing.getRedelivered()).isFalse();
    return firing;
  }

  private Task taskThatIs(Task.State state) {
    switch (state) {
      case FIRING -> fire();
      case DONE -> api.ack(fire());
      default -> api.add(later(queue, ID).setText("old"));
    }
    if (state == Task.State.CANCELLED) {
      api.cancel(queue, ID);
    }
    Task task = api.get(queue, ID);
    assertThat(task.getState()).isEqualTo(state);
    return task;
  }
}
