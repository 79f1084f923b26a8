package io.tickwell.it.api;

import static io.tickwell.it.fixture.Requests.after;
import static io.tickwell.it.fixture.Requests.at;
import static io.tickwell.it.fixture.Requests.ids;
import static io.tickwell.it.fixture.Requests.later;
import static io.tickwell.it.fixture.Requests.now;
import static io.tickwell.it.process.Patience.await;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.it.fixture.Requests;
import io.tickwell.protocol.Times;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.CancelTaskResponse;
import io.tickwell.v1.ExtendRequest;
import io.tickwell.v1.FailRequest;
import io.tickwell.v1.Firing;
import io.tickwell.v1.PullRequest;
import io.tickwell.v1.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PullIT extends OnEachTopology {
  private static final Duration SHORT_HOLD = ofMillis(300);

  @Test
  void aWaitingPullGetsTheTaskWhenItFallsDueAndAnAckFinishesIt() {
    Task task =
        api.add(after(queue, ID, ofMillis(500)).setText("hi").putHeaders("k", "v")).getTask();

    List<Firing> firings = api.pull(queue, 10, ofSeconds(60));

    assertThat(Instant.now()).isAfterOrEqualTo(Times.instant(task.getDueTime()));
    assertThat(firings).hasSize(1);
    Firing firing = firings.get(0);
    assertThat(firing.getFiringId()).isNotEmpty();
    assertThat(firing.toBuilder().clearFiringId().clearToken().build())
        .isEqualTo(
            Firing.newBuilder()
                .setQueue(queue)
                .setId(ID)
                .setGeneration(task.getGeneration())
                .setDueTime(task.getDueTime())
                .setAttempt(1)
                .setText("hi")
                .putHeaders("k", "v")
                .build());
    assertThat(state()).isEqualTo(Task.State.FIRING);
    assertThat(api.get(queue, ID).getAttempts()).isOne();

    assertThat(api.ack(firing)).isEmpty();
    Task done = api.get(queue, ID);
    assertThat(done.getState()).isEqualTo(Task.State.DONE);
    assertThat(done.getAttempts()).isOne();
    assertThat(done.hasFinishTime()).isTrue();
    assertThat(done.hasText()).isFalse();

    assertThat(api.ack(firing)).as("stale tokens of a repeated ack").isEmpty();
    assertThat(api.get(queue, ID)).isEqualTo(done);
  }

  @Test
  void aPullThatBeganBeforeTheQueueExistedGetsItsFirstTask() {
    var pulled = CompletableFuture.supplyAsync(() -> api.pull(queue, 1, ofSeconds(60)));
    assertNothingFires();

    api.add(now(queue, ID));

    assertThat(pulled.join()).extracting(Firing::getId).containsExactly(ID);
  }

  @Test
  void takesOneTaskByDefaultAndNeverMoreThanAsked() {
    api.addAll(ids("task", 30), id -> at(queue, id, Instant.now().minusSeconds(1)));
    PullRequest.Builder plain = PullRequest.newBuilder().setQueue(queue);

    assertThat(api.timers().pull(plain.build()).getFiringsList()).hasSize(1);
    assertThat(api.pull(queue, 4, ofSeconds(60))).hasSizeBetween(1, 4);
  }

  @Test
  void competingPullsNeverShareATask() {
    List<String> ids = ids("task", 300);
    api.addAll(ids, id -> now(queue, id));

    var pulls =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> api.take(queue, 50, Requests.FAR), task -> new Thread(task).start()))
            .limit(6)
            .toList();

    assertThat(pulls.stream().flatMap(pull -> pull.join().stream()))
        .map(Firing::getId)
        .containsExactlyInAnyOrderElementsOf(ids);
  }

  @Test
  void whenAHoldEndsTheFiringComesAgainAndTheOldTokenGoesStale() {
    Instant start = Instant.now();
    Firing first = fireWithShortHold();

    Firing second = api.take(queue);

    assertThat(Duration.between(start, Instant.now())).isGreaterThanOrEqualTo(SHORT_HOLD);
    assertThat(second.getFiringId()).isEqualTo(first.getFiringId());
    assertThat(second.getAttempt()).isEqualTo(2);
    assertThat(second.getRedelivered()).isTrue();
    assertThat(api.ack(first)).containsExactly(first.getToken());
    assertThat(api.fail(first, "late", Duration.ZERO)).containsExactly(first.getToken());
    assertThat(extend(first, Requests.FAR)).containsExactly(first.getToken());
    assertThat(state()).isEqualTo(Task.State.FIRING);
    assertThat(api.ack(List.of(first, second))).containsExactly(first.getToken());
    assertThat(state()).isEqualTo(Task.State.DONE);
  }

  @Test
  void aLateAckCountsUntilSomeoneElseHasTheTask() {
    Firing firing = fireWithShortHold();
    await("the hold to end").until(() -> state() == Task.State.SCHEDULED);

    assertThat(api.ack(firing)).isEmpty();

    assertThat(state()).isEqualTo(Task.State.DONE);
    assertNothingFires();
  }

  @Test
  void aTokenNeverTouchesANewerGeneration() {
    Firing old = fire();
    api.ack(old);
    Task fresh = api.add(later(queue, ID).setIfExists(AddTaskRequest.IfExists.REPLACE)).getTask();

    assertThat(api.ack(old)).containsExactly(old.getToken());
    assertThat(api.fail(old, "late", Duration.ZERO)).containsExactly(old.getToken());

    assertThat(api.get(queue, ID)).isEqualTo(fresh);
  }

  @Test
  void extendCountsTheNewHoldFromNow() {
    Firing firing = fire();
    Instant start = Instant.now();

    assertThat(extend(firing, ofMillis(500))).isEmpty();

    assertThat(api.take(queue).getAttempt()).isEqualTo(2);
    assertThat(Duration.between(start, Instant.now())).isGreaterThanOrEqualTo(ofMillis(500));
  }

  @Test
  void anExtendedHoldOutlastsTheFirst() {
    api.add(now(queue, ID));
    Duration hold = ofMillis(500);
    // On a slow machine the hold can end before Extend arrives, so the next attempt is used.
    await("an extension in time")
        .until(() -> extend(api.take(queue, 1, hold).get(0), Requests.FAR).isEmpty());

    assertThat(api.pull(queue, 1, hold.multipliedBy(2))).isEmpty();
    assertThat(state()).isEqualTo(Task.State.FIRING);
  }

  @Test
  void aFailedFiringComesAgainAfterTheBackOff() {
    Firing first = fire();
    Instant start = Instant.now();

    api.timers()
        .fail(
            FailRequest.newBuilder()
                .addTokens(first.getToken())
                .setReason("é".repeat(2000))
                .build());

    Task task = api.get(queue, ID);
    assertThat(task.getState()).isEqualTo(Task.State.SCHEDULED);
    assertThat(task.getAttempts()).isOne();
    assertThat(task.getLastError()).isEqualTo("é".repeat(1024));
    Firing second = api.take(queue);
    assertThat(Duration.between(start, Instant.now())).isGreaterThanOrEqualTo(ofMillis(800));
    assertThat(second.getFiringId()).isEqualTo(first.getFiringId());
    assertThat(second.getDueTime()).isEqualTo(first.getDueTime());
    assertThat(second.getText()).isEqualTo(first.getText());
    assertThat(second.getAttempt()).isEqualTo(2);
    assertThat(second.getRedelivered()).isTrue();
  }

  @Test
  void retryAfterReplacesTheBackOffAndARepeatedFailSpendsNoAttempt() {
    Firing first = fire();
    Instant start = Instant.now();

    api.fail(first, "busy", ofMillis(1500));
    api.fail(first, "busy", ofMillis(1500));

    assertThat(api.take(queue).getAttempt()).isEqualTo(2);
    assertThat(Duration.between(start, Instant.now())).isGreaterThanOrEqualTo(ofMillis(1500));
  }

  @Test
  void aTaskWhoseWorkerVanishesOnTheLastAttemptIsDeadAndShowsWhy() {
    api.add(now(queue, ID).setText("kept"));
    int allowed = api.queue(queue).getSettings().getMaxAttempts();
    for (int attempt = 1; attempt < allowed; attempt++) {
      api.fail(api.take(queue), "an earlier failure", Duration.ZERO);
    }

    assertThat(api.take(queue, 1, SHORT_HOLD).get(0).getAttempt()).isEqualTo(allowed);

    Task dead =
        await("death").until(() -> api.get(queue, ID), t -> t.getState() == Task.State.DEAD);
    assertThat(dead.getLastError()).contains("hold");
    assertThat(dead.getText()).isEqualTo("kept");
    assertThat(api.queue(queue).getDead()).isOne();
    assertThat(api.cancel(queue, ID).getOutcome())
        .isEqualTo(CancelTaskResponse.Outcome.ALREADY_FINISHED);
    assertNothingFires();
  }

  private Firing fireWithShortHold() {
    api.add(now(queue, ID));
    return api.take(queue, 1, SHORT_HOLD).get(0);
  }

  private List<String> extend(Firing firing, Duration hold) {
    ExtendRequest.Builder request = ExtendRequest.newBuilder().addTokens(firing.getToken());
    return api.timers().extend(request.setHold(Times.toProto(hold)).build()).getStaleTokensList();
  }
}
