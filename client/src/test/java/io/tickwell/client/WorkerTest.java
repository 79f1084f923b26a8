package io.tickwell.client;

import static com.google.common.base.Preconditions.checkState;
import static io.tickwell.client.ScriptedNode.PATIENCE;
import static io.tickwell.client.ScriptedNode.take;
import static io.tickwell.client.worker.Responses.confirmed;
import static io.tickwell.client.worker.Responses.firings;
import static io.tickwell.client.worker.Responses.opened;
import static io.tickwell.v1.SubscribeRequest.MessageCase.LEAVE;
import static io.tickwell.v1.SubscribeRequest.MessageCase.OPEN;
import static io.tickwell.v1.SubscribeRequest.MessageCase.REPORT;
import static io.tickwell.v1.SubscribeRequest.MessageCase.SETTLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Status;
import io.tickwell.client.ScriptedNode.Line;
import io.tickwell.v1.SubscribeRequest.Failure;
import io.tickwell.v1.SubscribeRequest.Settle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class WorkerTest {
  private static final WorkerOptions ONE = WorkerOptions.defaults().withConcurrency(1);

  @AutoClose private final ScriptedNode node = new ScriptedNode("n1");
  @AutoClose private final Tickwell tickwell = Tickwell.connect(node.address());
  private final TaskQueue queue = tickwell.queue("q");
  private final BlockingQueue<String> started = new LinkedBlockingQueue<>();
  private final CountDownLatch gate = new CountDownLatch(1);

  @Test
  void acksWhatReturnsAndFailsWhatThrows() {
    BlockingQueue<Firing> acked = new LinkedBlockingQueue<>();
    Worker worker =
        queue.work(
            ONE.withAckListener(acked::add),
            firing -> checkState(firing.id().equals("good"), "out of stock"));
    Line line = attach();
    assertThat(worker.ready()).succeedsWithin(PATIENCE);

    assertThat(fire(line, "bad").getFailures(0).getReason()).endsWith("out of stock");
    assertThat(fire(line, "good").getAcksList()).containsExactly("good");

    leave(worker, line);
    assertThat(acked).map(Firing::id).containsExactly("good");
  }

  @Test
  void aHandlerCanGiveUpOrNameItsRetry() {
    Map<String, RuntimeException> thrown =
        Map.of(
            "hopeless", new GiveUpException("no such order"),
            "soon", new RetryAfterException(Duration.ofSeconds(7), "busy"),
            "past", new RetryAfterException(Duration.ofSeconds(-7), "late"));
    Worker worker =
        queue.work(ONE, firing -> CompletableFuture.failedFuture(thrown.get(firing.id())).join());
    Line line = attach();

    assertThat(fire(line, "hopeless").getFailures(0))
        .isEqualTo(
            Failure.newBuilder()
                .setToken("hopeless")
                .setReason("no such order")
                .setGiveUp(true)
                .build());
    assertThat(fire(line, "soon").getFailures(0).getRetryAfter().getSeconds()).isEqualTo(7);
    Failure past = fire(line, "past").getFailures(0);
    assertThat(past.hasRetryAfter()).isTrue();
    assertThat(past.getRetryAfter().getSeconds()).isZero();
    leave(worker, line);
  }

  @Test
  void runsAsManyHandlersAtOnceAsAllowedAndGivesBackTheRest() {
    Worker worker = queue.work(ONE.withConcurrency(3), this::waitAtGate);
    Line line = attach();
    List<String> running = List.of("a", "b", "c");
    for (String id : running) {
      line.reply().onNext(firings(id));
      assertThat(take(started)).isEqualTo(id);
    }

    assertThat(fire(line, "d").getReleasesList()).containsExactly("d");

    gate.countDown();
    assertThat(confirmAcks(line, 3)).containsExactlyInAnyOrderElementsOf(running);
    leave(worker, line);
    assertThat(started).isEmpty();
  }

  @Test
  void abandonsAHandlerAtItsTimeLimitAndSparesTheNextItsInterrupt() {
    Worker worker =
        queue.work(
            ONE.withTimeLimit(Duration.ofMillis(100)),
            firing -> {
              started.add("interrupted: " + Thread.currentThread().isInterrupted());
              while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
              }
            });
    Line line = attach();

    for (String id : List.of("a", "b")) {
      Failure failure = fire(line, id).getFailures(0);
      assertThat(failure.getAbandoned()).isTrue();
      assertThat(failure.getReason()).contains("time limit");
    }
    leave(worker, line);
    assertThat(started).containsOnly("interrupted: false");
  }

  @Test
  void aHandlerCanCloseItsOwnClientAndStillBeAcked() {
    Worker worker =
        queue.work(
            ONE,
            firing -> {
              Worker.current().close();
              tickwell.close();
              started.add(firing.id());
            });
    Line line = attach();

    line.reply().onNext(firings("a", "b"));

    assertThat(confirmAcks(line, 1)).containsExactly("a");
    leave(worker, line);
    assertThat(started).containsExactly("a");
  }

  @Test
  void aDrainGivesUpOnAHandlerAtItsTimeout() {
    Worker worker = queue.work(ONE.withDrainTimeout(Duration.ofMillis(1)), this::waitAtGate);
    Line line = attach();
    line.reply().onNext(firings("a"));
    take(started);

    worker.stop();

    assertThat(confirm(line).getFailures(0).getAbandoned()).isTrue();
    leave(worker, line);
  }

  @Test
  void reportsARunningFiringOnTheNextStreamOfTheSameSession() {
    Worker worker = queue.work(ONE, this::waitAtGate);
    Line first = node.nextLine();
    long session = first.next(OPEN).getOpen().getSession();
    first.reply().onNext(opened(1, PATIENCE));
    first.next(REPORT);
    first.reply().onNext(firings("a"));
    take(started);

    first.reply().onError(Status.UNAVAILABLE.asException());

    Line second = node.nextLine();
    assertThat(second.next(OPEN).getOpen().getSession()).isEqualTo(session);
    second.reply().onNext(opened(2, PATIENCE));
    assertThat(second.next(REPORT).getReport().getTokensList()).containsExactly("a");
    gate.countDown();
    assertThat(confirmAcks(second, 1)).containsExactly("a");
    leave(worker, second);
  }

  @Test
  void aWorkerThatCannotConnectSaysSoAndStops() {
    ClientOptions hasty = ClientOptions.defaults().withConnectTimeout(Duration.ofMillis(1));
    try (Tickwell cutOff = Tickwell.connect(node.address(), hasty)) {
      node.close();
      Worker worker = cutOff.queue("q").work(firing -> {});

      assertThat(worker.ready())
          .failsWithin(PATIENCE)
          .withThrowableThat()
          .withCauseInstanceOf(TickwellException.class)
          .withMessageContaining("cannot reach Tickwell");
      assertThat(worker.stop()).succeedsWithin(PATIENCE);
    }
  }

  private void waitAtGate(Firing firing) throws InterruptedException {
    started.add(firing.id());
    gate.await();
  }

  @Test
  void leavesAForwardingNodeOnceTheLeaderIsInReach() {
    try (ScriptedNode other = new ScriptedNode("n2")) {
      node.believe(1, other, node);
    }
    Worker worker = queue.work(ONE, firing -> {});
    attach();

    node.believe(2, node);

    leave(worker, attach());
  }

  private Line attach() {
    Line line = node.nextLine();
    line.reply().onNext(opened(1, PATIENCE));
    line.next(REPORT);
    return line;
  }

  private static Settle fire(Line line, String id) {
    line.reply().onNext(firings(id));
    return confirm(line);
  }

  private static Settle confirm(Line line) {
    Settle settle = line.next(SETTLE).getSettle();
    line.reply().onNext(confirmed(settle.getNumber()));
    return settle;
  }

  private static List<String> confirmAcks(Line line, int count) {
    List<String> acks = new ArrayList<>();
    while (acks.size() < count) {
      acks.addAll(confirm(line).getAcksList());
    }
    return acks;
  }

  private static void leave(Worker worker, Line line) {
    worker.stop();
    line.next(LEAVE);
    line.reply().onCompleted();
    assertThat(worker.stopped()).succeedsWithin(PATIENCE);
  }
}
