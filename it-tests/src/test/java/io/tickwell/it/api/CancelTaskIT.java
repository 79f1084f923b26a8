package io.tickwell.it.api;

import static io.tickwell.it.fixture.Refusals.assertRefused;
import static io.tickwell.it.fixture.Requests.after;
import static io.tickwell.it.fixture.Requests.cancelOf;
import static io.tickwell.it.fixture.Requests.later;
import static io.tickwell.it.fixture.Requests.now;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Status;
import io.tickwell.protocol.Times;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.CancelTaskResponse;
import io.tickwell.v1.CancelTaskResponse.Outcome;
import io.tickwell.v1.Firing;
import io.tickwell.v1.Task;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class CancelTaskIT extends OnEachTopology {
  @Test
  void aCancelledTaskLosesItsPayloadAndNeverFires() {
    Task added = api.add(now(queue, ID).setText("secret").putHeaders("k", "v")).getTask();

    CancelTaskResponse cancelled = api.cancel(queue, ID);

    Task task = api.get(queue, ID);
    assertThat(cancelled.getOutcome()).isEqualTo(Outcome.CANCELLED);
    assertThat(cancelled.getTask()).isEqualTo(task);
    assertThat(task.getState()).isEqualTo(Task.State.CANCELLED);
    assertThat(task.getGeneration()).isEqualTo(added.getGeneration());
    assertThat(task.hasFinishTime()).isTrue();
    assertThat(task.hasText()).isFalse();
    assertThat(task.getHeadersMap()).isEmpty();
    assertNothingFires();
    assertThat(api.cancel(queue, ID).getOutcome()).isEqualTo(Outcome.ALREADY_FINISHED);
  }

  @Test
  void anUnknownTaskIsAnOutcomeAndNotAnError() {
    CancelTaskResponse cancelled = api.cancel(queue, ID);

    assertThat(cancelled.getOutcome()).isEqualTo(Outcome.NOT_FOUND);
    assertThat(cancelled.hasTask()).isFalse();
  }

  @Test
  void aDoneTaskStaysDone() {
    api.ack(fire());

    assertThat(api.cancel(queue, ID).getOutcome()).isEqualTo(Outcome.ALREADY_FINISHED);
    assertThat(state()).isEqualTo(Task.State.DONE);
  }

  @Test
  void aFiringTaskGetsNoFurtherAttempt() {
    Firing firing = fire();

    assertThat(api.cancel(queue, ID).getOutcome()).isEqualTo(Outcome.ALREADY_FIRING);
    api.fail(firing, "try again", Duration.ZERO);

    assertNothingFires();
    assertThat(state()).isEqualTo(Task.State.CANCELLED);
  }

  @Test
  void aTaskThatAwaitsARetryGetsNoFurtherAttempt() {
    api.fail(fire(), "try again", Duration.ZERO);

    api.cancel(queue, ID);

    assertNothingFires();
    assertThat(state()).isEqualTo(Task.State.CANCELLED);
  }

  @Test
  void ifGenerationSparesANewerTask() {
    long old = api.add(later(queue, ID)).getTask().getGeneration();
    Task current = api.add(later(queue, ID).setIfExists(AddTaskRequest.IfExists.REPLACE)).getTask();

    assertRefused(Status.Code.FAILED_PRECONDITION, () -> cancelIf(old)).contains("generation");
    assertRefused(Status.Code.FAILED_PRECONDITION, () -> cancelIf(0));

    assertThat(api.get(queue, ID)).isEqualTo(current);
    assertThat(cancelIf(current.getGeneration()).getOutcome()).isEqualTo(Outcome.CANCELLED);
  }

  @Test
  void afterAddCancelAndAddOnlyTheSecondTaskFires() {
    api.add(after(queue, ID, ofMillis(200)).setText("first"));
    api.cancel(queue, ID);
    Task second = api.add(after(queue, ID, ofMillis(600)).setText("second")).getTask();

    Firing firing = api.take(queue);

    assertThat(firing.getText()).isEqualTo("second");
    assertThat(Instant.now()).isAfterOrEqualTo(Times.instant(second.getDueTime()));
    api.ack(firing);
    assertNothingFires();
  }

  private CancelTaskResponse cancelIf(long generation) {
    return api.timers().cancelTask(cancelOf(queue, ID).setIfGeneration(generation).build());
  }
}
