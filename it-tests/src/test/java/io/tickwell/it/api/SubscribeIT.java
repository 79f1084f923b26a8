package io.tickwell.it.api;

import static io.tickwell.it.fixture.Requests.after;
import static io.tickwell.it.fixture.Requests.ids;
import static io.tickwell.it.fixture.Requests.newQueue;
import static io.tickwell.it.fixture.Requests.now;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Status;
import io.tickwell.it.fixture.Api;
import io.tickwell.it.fixture.Topology;
import io.tickwell.protocol.Times;
import io.tickwell.v1.Firing;
import io.tickwell.v1.SubscribeRequest;
import io.tickwell.v1.SubscribeRequest.Settle;
import io.tickwell.v1.SubscribeResponse;
import io.tickwell.v1.Task;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The worker stream, through a node that has to forward it. */
class SubscribeIT {
  private static final String ID = "order-1";
  private static final AtomicLong SESSIONS = new AtomicLong();

  private final String queue = newQueue();
  private final Api api = Topology.FOLLOWER.api(queue, ID);
  private final int shard = api.shardsOf(queue).apply(ID);
  private final long session = SESSIONS.incrementAndGet();
  @AutoClose private final HandWorker worker = new HandWorker(api);
  @AutoClose private final HandWorker other = new HandWorker(api);

  @Test
  void deliversOnTimeAndConfirmsTheAck() {
    SubscribeResponse.Opened opened = worker.open(queue, shard, session);
    assertThat(opened.getEpoch()).isPositive();
    assertThat(Times.toJava(opened.getHeartbeatInterval()))
        .isPositive()
        .isLessThan(Times.toJava(opened.getSessionTimeout()));
    worker.report(1, 10);
    Task task = api.add(after(queue, ID, ofMillis(400)).setText("hi")).getTask();

    Firing firing = worker.next();

    assertThat(Instant.now()).isAfterOrEqualTo(Times.instant(task.getDueTime()));
    assertThat(firing.getText()).isEqualTo("hi");
    assertThat(firing.getRedelivered()).isFalse();
    assertThat(api.get(queue, ID).getState()).isEqualTo(Task.State.FIRING);
    worker.ack(firing);
    assertThat(api.get(queue, ID).getState()).isEqualTo(Task.State.DONE);
    worker.assertOnlyHeartbeatsCome();
  }

  @Test
  void sendsNoMoreThanTheWindow() {
    List<String> ids =
        ids("task", 100).stream()
            .filter(api.shardsOf(queue).andThen(s -> s == shard)::apply)
            .limit(3)
            .toList();
    api.addAll(ids, id -> now(queue, id));
    worker.open(queue, shard, session);
    worker.report(1, 0);
    worker.assertOnlyHeartbeatsCome();

    worker.send(SubscribeRequest.newBuilder().setWindow(2));
    List<Firing> firstTwo = List.of(worker.next(), worker.next());
    worker.assertOnlyHeartbeatsCome();
    worker.ack(firstTwo.get(0));

    assertThat(List.of(firstTwo.get(0), firstTwo.get(1), worker.next()))
        .map(Firing::getId)
        .containsExactlyInAnyOrderElementsOf(ids);
  }

  @Test
  void aFailureSpendsAnAttemptAndAReleaseDoesNot() {
    worker.settle(Settle.newBuilder().addReleases(fire().getToken()));
    Firing released = worker.next();
    assertThat(released.getAttempt()).isOne();
    assertThat(released.getRedelivered()).isFalse();

    worker.settle(
        Settle.newBuilder()
            .addFailures(
                SubscribeRequest.Failure.newBuilder()
                    .setToken(released.getToken())
                    .setReason("no stock")
                    .setRetryAfter(Times.toProto(ofMillis(10)))));

    Firing retried = worker.next();
    assertThat(retried.getAttempt()).isEqualTo(2);
    assertThat(retried.getRedelivered()).isTrue();
    assertThat(api.get(queue, ID).getLastError()).isEqualTo("no stock");
  }

  @Test
  void aFiringReportedOnANewStreamIsNotSentAgain() {
    Firing firing = fire();
    worker.close();

    other.open(queue, shard, session);
    other.report(2, 10, firing);

    other.assertOnlyHeartbeatsCome();
    other.ack(firing);
    assertThat(api.get(queue, ID).getState()).isEqualTo(Task.State.DONE);
  }

  @Test
  void aFiringLeftOutOfTheReportCountsAsNeverReceived() {
    Firing lost = fire();
    worker.close();

    other.open(queue, shard, session);
    other.report(2, 10);

    Firing again = other.next();
    assertThat(again.getFiringId()).isEqualTo(lost.getFiringId());
    assertThat(again.getRedelivered()).isFalse();
  }

  @Test
  void anAbandonedFiringComesAgainAsRedelivered() {
    Firing first = fire();
    worker.close();

    other.open(queue, shard, SESSIONS.incrementAndGet());
    other.report(1, 10);

    Firing again = other.next();
    assertThat(again.getFiringId()).isEqualTo(first.getFiringId());
    assertThat(again.getRedelivered()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void leavingHandsBackWhatTheWorkerHeld(boolean started) {
    Firing first = fire();
    SubscribeRequest.Leave.Builder leave = SubscribeRequest.Leave.newBuilder();
    if (started) {
      leave.addUnfinished(first.getToken());
    }

    worker.send(SubscribeRequest.newBuilder().setLeave(leave));

    assertThat(worker.awaitEnd().getCode()).isEqualTo(Status.Code.OK);
    Firing again = api.take(queue);
    assertThat(again.getFiringId()).isEqualTo(first.getFiringId());
    assertThat(again.getRedelivered()).isEqualTo(started);
  }

  @Test
  void aBadOpenEndsTheStreamAndNamesTheField() {
    assertOpenRefused(HandWorker.openOf("bad name", shard, session), "queue");
    assertOpenRefused(HandWorker.openOf(queue, 999, session), "shard");
    assertOpenRefused(HandWorker.openOf(queue, shard, 0), "session");
    assertOpenRefused(HandWorker.openOf(queue, shard, -1), "session");
    assertOpenRefused(SubscribeRequest.newBuilder().setWindow(1), "open");
  }

  @Test
  void aBadMessageEndsTheStreamAndNamesTheField() {
    worker.open(queue, shard, session);
    worker.report(1, 10_001);
    assertEndsInvalid(worker, "window");

    other.open(queue, shard, session);
    other.report(2, 1);
    other.send(
        SubscribeRequest.newBuilder().setSettle(Settle.newBuilder().setNumber(1).addAcks("junk")));
    assertEndsInvalid(other, "acks");
  }

  private void assertOpenRefused(SubscribeRequest.Builder first, String field) {
    try (HandWorker refused = new HandWorker(api)) {
      refused.send(first);
      assertEndsInvalid(refused, field);
    }
  }

  private static void assertEndsInvalid(HandWorker stream, String field) {
    Status status = stream.awaitEnd();
    assertThat(status.getCode()).as(status.toString()).isEqualTo(Status.Code.INVALID_ARGUMENT);
    assertThat(status.getDescription()).containsIgnoringCase(field);
  }

  private Firing fire() {
    worker.open(queue, shard, session);
    worker.report(1, 10);
    api.add(after(queue, ID, ofMillis(100)));
    return worker.next();
  }
}
