package io.tickwell.it.api;

import static io.tickwell.it.fixture.Refusals.assertRefused;
import static io.tickwell.it.fixture.Requests.cancelOf;
import static io.tickwell.it.fixture.Requests.ids;
import static io.tickwell.it.fixture.Requests.now;
import static io.tickwell.it.process.Patience.await;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Status;
import io.tickwell.it.fixture.Requests;
import io.tickwell.protocol.Times;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.CancelTaskResponse;
import io.tickwell.v1.Cron;
import io.tickwell.v1.Firing;
import io.tickwell.v1.QueueSettings;
import io.tickwell.v1.RescheduleTaskRequest;
import io.tickwell.v1.RetryTaskRequest;
import io.tickwell.v1.Task;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Rescheduling, death, revival, expiry and series. */
class TaskLifeIT extends OnEachTopology {
  @Test
  void aTaskMovesEitherWayUntilItFires() {
    long generation = api.add(now(queue, ID).setText("x")).getTask().getGeneration();
    RescheduleTaskRequest postpone = move(Requests.FAR).setRequestId("first").build();
    Task moved = api.timers().rescheduleTask(postpone).getTask();
    assertThat(moved.getGeneration()).isEqualTo(generation);
    assertThat(moved.getText()).isEqualTo("x");
    assertNothingFires();
    assertRefused(
            Status.Code.FAILED_PRECONDITION,
            () ->
                api.timers()
                    .rescheduleTask(move(Duration.ZERO).setIfGeneration(generation + 1).build()))
        .contains("if_generation");

    api.timers().rescheduleTask(move(Duration.ZERO).setIfGeneration(generation).build());
    assertThat(api.timers().rescheduleTask(postpone).getTask()).isEqualTo(moved);
    Firing firing = api.take(queue);
    assertRefused(
            Status.Code.FAILED_PRECONDITION,
            () -> api.timers().rescheduleTask(move(Requests.FAR).build()))
        .contains("FIRING");
    api.ack(firing);
    assertRefused(
            Status.Code.FAILED_PRECONDITION,
            () -> api.timers().rescheduleTask(move(Requests.FAR).build()))
        .contains("DONE");
    assertRefused(
        Status.Code.NOT_FOUND,
        () -> api.timers().rescheduleTask(move(Requests.FAR).setId("other").build()));
  }

  @Test
  void aDeadTaskKeepsItsErrorAndComesBackWithAllItsAttempts() {
    api.set(queue, QueueSettings.newBuilder().setMaxAttempts(2));
    Firing first = fire();
    RetryTaskRequest retry = RetryTaskRequest.newBuilder().setQueue(queue).setId(ID).build();
    assertRefused(Status.Code.FAILED_PRECONDITION, () -> api.timers().retryTask(retry));
    api.fail(first, "once", Duration.ZERO);
    api.fail(api.take(queue), "twice", Duration.ZERO);
    assertThat(api.get(queue, ID))
        .extracting(Task::getState, Task::getLastError, Task::getAttempts, Task::getText)
        .containsExactly(Task.State.DEAD, "twice", 2, "old");

    api.timers().retryTask(retry);
    Firing again = api.take(queue);
    assertThat(again)
        .extracting(Firing::getFiringId, Firing::getAttempt, Firing::getRedelivered)
        .containsExactly(first.getFiringId(), 1, true);
    assertThat(api.ack(first)).containsExactly(first.getToken());
    api.fail(again, "thrice", Duration.ZERO);
    api.giveUp(List.of(api.take(queue)), "enough");
    assertThat(api.cancel(queue, ID).getOutcome())
        .isEqualTo(CancelTaskResponse.Outcome.ALREADY_FINISHED);
    assertThat(
            api.timers().cancelTask(cancelOf(queue, ID).setIncludeDead(true).build()).getOutcome())
        .isEqualTo(CancelTaskResponse.Outcome.CANCELLED);
    assertThat(api.queue(queue).getDead()).isZero();
  }

  @Test
  void aTaskWhoseHoldsAllRunOutEndsDead() {
    api.set(queue, QueueSettings.newBuilder().setMaxAttempts(1));
    api.add(now(queue, ID));
    api.take(queue, 1, ofMillis(1));
    await("its death").until(() -> state() == Task.State.DEAD);
    assertThat(api.get(queue, ID).getLastError()).contains("hold ended");
  }

  @Test
  void lateTasksExpireWithNoWorkerAndNeverFire() {
    api.addAll(
        ids("late", 200),
        id -> now(queue, id).setText("x").setExpireAfter(Times.toProto(ofMillis(50))));
    api.add(now(queue, ID).setExpireAfter(Times.toProto(Requests.FAR)));
    await("the expiries").until(() -> api.queue(queue).getScheduled() == 1);
    assertThat(api.list(queue, Task.State.EXPIRED, 1000))
        .hasSize(200)
        .allMatch(task -> task.getText().equals("x"));
    assertThat(api.pull(queue, 10, ofSeconds(5))).map(Firing::getId).containsExactly(ID);
  }

  @Test
  void aSeriesCatchesUpInOrderOutlivesADeathAndEnds() {
    Instant start = Instant.parse("2024-01-01T00:00:00Z");
    api.add(
        series()
            .setCron(Cron.newBuilder().setExpression("0 9 * * *").setZone("Asia/Tokyo"))
            .setMissed(AddTaskRequest.Missed.ALL)
            .setStartTime(Times.timestamp(start))
            .setEndTime(Times.timestamp(start.plus(Duration.ofDays(2)))));
    Firing first = api.take(queue);
    assertNothingFires();
    api.ack(first);
    Firing second = api.take(queue);
    api.giveUp(List.of(second), "broken");
    Firing third = api.take(queue);
    api.ack(third);

    assertThat(List.of(first, second, third))
        .allMatch(firing -> firing.getAttempt() == 1 && !firing.getRedelivered())
        .map(firing -> Duration.between(start, Times.instant(firing.getDueTime())).toHours())
        .containsExactly(0L, 24L, 48L);
    assertThat(List.of(first, second, third)).map(Firing::getFiringId).doesNotHaveDuplicates();
    assertThat(api.get(queue, ID))
        .extracting(Task::getState, Task::getDeadOccurrences)
        .containsExactly(Task.State.DONE, 1L);
  }

  @Test
  void missedOccurrencesFireOnceOrNotAtAll() {
    Instant start = Instant.now().truncatedTo(ChronoUnit.SECONDS).minus(Duration.ofMinutes(330));
    AddTaskRequest.Builder hourly =
        series().setInterval(Times.toProto(Requests.FAR)).setStartTime(Times.timestamp(start));
    api.add(hourly);
    api.add(hourly.setId("skips").setMissed(AddTaskRequest.Missed.SKIP));
    Firing once = api.take(queue);
    assertThat(once.getId()).isEqualTo(ID);
    assertThat(api.ack(once)).isEmpty();
    assertThat(api.ack(once)).isEmpty();
    assertNothingFires();
    assertThat(api.list(queue, Task.State.SCHEDULED, 10))
        .hasSize(2)
        .allMatch(task -> Times.instant(task.getDueTime()).equals(start.plus(Duration.ofHours(6))));
  }

  @Test
  void replacingASeriesWithItselfKeepsThePendingOccurrence() {
    AddTaskRequest.Builder hourly =
        series()
            .setInterval(Times.toProto(Requests.FAR))
            .setIfExists(AddTaskRequest.IfExists.REPLACE);
    Task first = api.add(hourly).getTask();
    Task second = api.add(hourly.setText("new")).getTask();
    assertThat(second.getDueTime()).isEqualTo(first.getDueTime());
    assertThat(second.getText()).isEqualTo("new");
    assertThat(
            api.add(hourly.setInterval(Times.toProto(Duration.ofHours(2)))).getTask().getDueTime())
        .isNotEqualTo(first.getDueTime());
  }

  @Test
  void replacingASeriesWithItselfLosesNoOccurrenceThatHasBegun() {
    AddTaskRequest.Builder hourly =
        series()
            .setInterval(Times.toProto(Requests.FAR))
            .setStartTime(Times.timestamp(Instant.now()))
            .setIfExists(AddTaskRequest.IfExists.REPLACE);
    api.add(hourly);
    Firing first = api.take(queue);
    api.add(hourly.setText("new"));
    api.fail(first, "crashed", Duration.ZERO);
    api.add(hourly);
    assertThat(api.take(queue))
        .extracting(Firing::getFiringId, Firing::getAttempt, Firing::getText)
        .containsExactly(first.getFiringId(), 2, "new");
  }

  @Test
  void movingOneOccurrenceDropsNoOther() {
    Instant start = Instant.now().truncatedTo(ChronoUnit.SECONDS).minus(Duration.ofHours(5));
    api.add(
        series()
            .setInterval(Times.toProto(Requests.FAR))
            .setStartTime(Times.timestamp(start))
            .setMissed(AddTaskRequest.Missed.ALL));
    api.timers().rescheduleTask(move(Duration.ZERO).build());
    api.ack(api.take(queue));
    assertThat(Times.instant(api.take(queue).getDueTime())).isEqualTo(start.plus(Requests.FAR));
  }

  @Test
  void aScheduleThatIsMalformedOrNeverFiresIsRefused() {
    for (String expression : List.of("", "61 * * * *", "0 0 30 2 *")) {
      assertRefused(
              Status.Code.INVALID_ARGUMENT,
              () -> api.add(series().setCron(Cron.newBuilder().setExpression(expression))))
          .contains("cron.expression");
    }
    assertRefused(
            Status.Code.INVALID_ARGUMENT,
            () ->
                api.add(
                    series()
                        .setInterval(Times.toProto(Requests.FAR))
                        .setEndTime(Times.timestamp(Instant.now()))))
        .contains("end_time");
    assertRefused(Status.Code.NOT_FOUND, () -> api.queue(queue));
  }

  private AddTaskRequest.Builder series() {
    return AddTaskRequest.newBuilder().setQueue(queue).setId(ID);
  }

  private RescheduleTaskRequest.Builder move(Duration delay) {
    return RescheduleTaskRequest.newBuilder()
        .setQueue(queue)
        .setId(ID)
        .setDelay(Times.toProto(delay));
  }
}
