package io.tickwell.client;

import static io.tickwell.client.ScriptedNode.PATIENCE;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.Status.Code;
import io.tickwell.client.ScriptedNode.Adding;
import io.tickwell.client.ScriptedNode.Moving;
import io.tickwell.protocol.Routing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class CallsTest {
  private static final ClientOptions PATIENT = ClientOptions.defaults().withDeadline(PATIENCE);

  @AutoClose private final ScriptedNode node = new ScriptedNode("n1");
  private Tickwell tickwell;

  @AfterEach
  void disconnect() {
    if (tickwell != null) {
      tickwell.close();
    }
  }

  @Test
  void everyRetryIsTheSameRequest() {
    CompletableFuture<List<AddResult>> added = queue(PATIENT).addAllAsync(tasks(3));
    Adding first = node.nextAdd();
    first.reply().onError(Status.UNAVAILABLE.asException());
    Adding overloaded = node.nextAdd();
    assertThat(overloaded.request()).isEqualTo(first.request());
    overloaded.reply().onError(Status.RESOURCE_EXHAUSTED.asException());
    for (Code code : List.of(Code.UNAVAILABLE, Code.OK)) {
      Adding retry = node.nextAdd();
      assertThat(retry.request()).isEqualTo(first.request());
      retry.answer(id -> code.value());
    }

    assertThat(first.request().getRequestId()).isNotEmpty();
    assertThat(added.join()).map(AddResult::id).containsExactly("t0", "t1", "t2");
  }

  @Test
  void aTaskThatIsPastALimitIsRefusedWithoutRetries() {
    CompletableFuture<AddResult> added = queue(PATIENT).addAsync(task("a"));

    node.nextAdd().answer(id -> Code.RESOURCE_EXHAUSTED.value());
    node.onAdd(Adding::create);

    TickwellException failure = (TickwellException) added.handle((ok, e) -> e).join();
    assertThat(failure.code()).isEqualTo(Code.RESOURCE_EXHAUSTED);
    assertThat(failure.refused()).isTrue();
  }

  @Test
  void overloadIsWaitedOutButALimitIsNot() {
    CompletableFuture<TaskInfo> moved = queue(PATIENT).rescheduleAsync("a", Due.in(Duration.ZERO));
    Metadata limit = new Metadata();
    limit.put(Routing.LIMIT, "");

    Moving first = node.nextMove();
    first.reply().onError(Status.RESOURCE_EXHAUSTED.asException());
    Moving second = node.nextMove();
    second.reply().onError(Status.RESOURCE_EXHAUSTED.withDescription("full").asException(limit));

    TickwellException failure = (TickwellException) moved.handle((ok, e) -> e).join();
    assertThat(failure).hasMessage("full");
    assertThat(failure.refused()).isTrue();
    assertThat(first.request().getRequestId()).isNotEmpty();
    assertThat(second.request()).isEqualTo(first.request());
  }

  @Test
  void callsInTurnShareAStream() {
    TaskQueue queue = queue(PATIENT);
    node.onAdd(Adding::create);

    tasks(50).forEach(task -> assertThat(queue.add(task).id()).isEqualTo(task.id()));

    // A stalled machine can leave a stream idle for long enough to be closed.
    assertThat(node.addStreams.get()).isBetween(1, 25);
  }

  @Test
  void leavesASilentLeaderOnceAnotherNodeNamesANewOne() {
    try (ScriptedNode other = new ScriptedNode("n2")) {
      node.believe(1, node, other);
      other.believe(1, node, other);
      CompletableFuture<AddResult> added = queue(PATIENT).addAsync(task("a"));
      Adding unanswered = node.nextAdd();
      other.believe(2, other, node);

      Adding resent = other.nextAdd();
      resent.create();

      assertThat(resent.request()).isEqualTo(unanswered.request());
      assertThat(added.join().outcome()).isEqualTo(AddResult.Outcome.CREATED);
    }
  }

  @Test
  void theGivenNodeGetsTheCallsOfALeaderThatIsOutOfReach() {
    try (ScriptedNode leader = new ScriptedNode("n2")) {
      node.believe(1, leader, node);
    }
    node.onAdd(Adding::create);

    assertThat(queue(PATIENT).add(task("a")).outcome()).isEqualTo(AddResult.Outcome.CREATED);
  }

  @Test
  void aCallThatWasSentAndNeverAnsweredHasAnUnknownOutcome() {
    CompletableFuture<AddResult> added = queue(PATIENT).addAsync(task("a"));
    node.nextAdd().reply().onError(Status.INTERNAL.withDescription("broken").asException());

    TickwellException failure = (TickwellException) added.handle((ok, e) -> e).join();
    assertThat(failure.outcomeUnknown()).isTrue();
    assertThat(failure).hasMessage("broken; the outcome is unknown");
  }

  @Test
  void callsThatAreNeverAnsweredEndAtTheirDeadlines() {
    TaskQueue queue = queue(PATIENT.withDeadline(Duration.ofMillis(300)).withPendingLimit(10));

    BatchException failure = (BatchException) failureOf(() -> queue.addAll(tasks(10_000)));

    assertThat(failure.failures()).hasSize(10_000);
    assertThat(failure.failures().get(9999).refused()).isTrue();
  }

  @Test
  void aDeadAddressIsNamedAndTheCallRefused() {
    TaskQueue queue = queue(PATIENT.withConnectTimeout(Duration.ofMillis(1)));
    String address = node.address();
    node.close();

    TickwellException failure = failureOf(() -> queue.add(task("a")));

    assertThat(failure.refused()).isTrue();
    assertThat(failure).hasMessageStartingWith("cannot reach Tickwell at " + address);
  }

  @Test
  void aBatchSaysWhichItemsFailed() {
    node.onAdd(call -> call.answer(id -> id.equals("t1") ? Code.ALREADY_EXISTS.value() : 0));

    BatchException failure = (BatchException) failureOf(() -> queue(PATIENT).addAll(tasks(3)));

    assertThat(failure.failures()).containsOnlyKeys(1);
    assertThat(failure.code()).isEqualTo(Code.ALREADY_EXISTS);
    assertThat(failure.refused()).isTrue();
  }

  @Test
  void oneMalformedTaskKeepsAllFromBeingSent() {
    TaskQueue queue = queue(PATIENT);

    TickwellException failure =
        failureOf(() -> queue.addAll(List.of(task("a"), Task.withId("unscheduled"))));
    queue.addAsync(task("b"));

    assertThat(failure).hasMessage("item 1: one of due_time, delay, cron and interval is required");
    assertThat(failure.code()).isEqualTo(Code.INVALID_ARGUMENT);
    Adding only = node.nextAdd();
    only.create();
    assertThat(only.ids()).containsExactly("b");
  }

  @Test
  void aLongListStaysWithinThePendingLimit() {
    TaskQueue queue = queue(PATIENT.withPendingLimit(10));
    AtomicInteger pending = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    node.onAdd(
        call -> {
          most.accumulateAndGet(pending.addAndGet(call.ids().size()), Math::max);
          CompletableFuture.delayedExecutor(2, MILLISECONDS)
              .execute(
                  () -> {
                    pending.addAndGet(-call.ids().size());
                    call.create();
                  });
        });

    assertThat(queue.addAll(tasks(200))).hasSize(200);
    assertThat(most.get()).isBetween(1, 10);
  }

  @Test
  void aTaskLargerThanThePendingBytesStillGoes() {
    node.onAdd(Adding::create);

    assertThat(queue(PATIENT.withPendingBytes(1)).addAll(tasks(3))).hasSize(3);
  }

  @Test
  void aBlockedStageHoldsUpNeitherCallsNorOtherStages() {
    TaskQueue queue = queue(PATIENT);
    CompletableFuture<Void> gate = new CompletableFuture<>();
    List<CompletableFuture<AddResult>> stages = new ArrayList<>();
    for (Task task : tasks(20)) {
      stages.add(queue.addAsync(task).thenCompose(added -> blockThenAdd(gate, queue)));
    }
    node.onAdd(Adding::create);

    assertThat(queue.addAsync(task("other")).join().id()).isEqualTo("other");
    gate.complete(null);
    assertThat(stages).allSatisfy(stage -> assertThat(stage).succeedsWithin(PATIENCE));
  }

  @Test
  void closeLetsCallsInFlightFinishAndRefusesNewOnes() {
    TaskQueue queue = queue(PATIENT);
    CompletableFuture<AddResult> added = queue.addAsync(task("a"));
    Adding inFlight = node.nextAdd();

    Thread.currentThread().interrupt();
    tickwell.close();
    assertThat(Thread.interrupted()).isTrue();

    assertThat(failureOf(() -> queue.add(task("b")))).hasMessage("the client is closed");
    inFlight.create();
    assertThat(added).succeedsWithin(PATIENCE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "host", ":7700", "host:0", "host:99999", "a:1,", "a b:1", "http://a:1"})
  void aMalformedAddressIsRefused(String addresses) {
    assertThatThrownBy(() -> Tickwell.connect(addresses))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("HOST:PORT");
  }

  private static CompletableFuture<AddResult> blockThenAdd(
      CompletableFuture<Void> gate, TaskQueue queue) {
    gate.join();
    return completedFuture(queue.add(Task.withRandomId().in(Duration.ZERO)));
  }

  private TaskQueue queue(ClientOptions options) {
    tickwell = Tickwell.connect(node.address(), options);
    return tickwell.queue("q");
  }

  private static Task task(String id) {
    return Task.withId(id).in(Duration.ofHours(1));
  }

  private static List<Task> tasks(int count) {
    return IntStream.range(0, count).mapToObj(i -> task("t" + i)).toList();
  }

  private static TickwellException failureOf(ThrowingCallable call) {
    return catchThrowableOfType(TickwellException.class, call);
  }
}
