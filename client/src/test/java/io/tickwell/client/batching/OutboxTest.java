package io.tickwell.client.batching;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.grpc.Deadline;
import io.tickwell.protocol.Limits;
import io.tickwell.protocol.ShardTable;
import io.tickwell.protocol.TaskKey;
import io.tickwell.v1.AddTaskRequest;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class OutboxTest {
  private static final ShardTable ONE_SHARD = new ShardTable(List.of(0), id -> id, id -> 0);
  private static final ShardTable FOUR_SHARDS =
      new ShardTable(List.of(0, 1, 2, 3), id -> id, id -> (long) id << 62);

  private final Deadline deadline = Deadline.after(30, SECONDS);
  private ShardTable ring = ONE_SHARD;
  private final List<Long> alarms = new ArrayList<>();
  private final Outbox outbox = new Outbox(() -> ring, Duration.ofSeconds(1), alarms::add);
  private long now;
  private int made;

  @Test
  void aLoneCallerNeverWaits() {
    for (String id : List.of("a", "b", "c")) {
      List<Batch> sent = send(List.of(add(id)));
      assertThat(ids(sent)).containsExactly(id);
      now += 1000;
      assertThat(finish(sent.get(0))).isEmpty();
    }
    assertThat(alarms).isEmpty();
  }

  @Test
  void waitingCallsMergeWithThoseOfTheCallersJustAnswered() {
    List<Batch> first = send(List.of(add("a"), add("b")));
    assertThat(send(List.of(add("c")))).isEmpty();
    now += 1000;

    assertThat(finish(first.get(0))).isEmpty();
    assertThat(send(List.of(add("d")))).isEmpty();
    assertThat(ids(send(List.of(add("e"))))).containsExactly("c d e");
  }

  @Test
  void callersThatDoNotComeBackCostHalfARoundTrip() {
    List<Batch> first = send(List.of(add("a")));
    assertThat(send(List.of(add("b")))).isEmpty();
    now += 1000;

    assertThat(finish(first.get(0))).isEmpty();
    assertThat(alarms).containsExactly(500L);
    assertThat(ids(outbox.alarmRang(now + 500))).containsExactly("b");
  }

  @Test
  void aCallWaitsForTheOneBeforeOnItsTaskAndHoldsUpNoOther() {
    List<Batch> adding = send(List.of(add("a")));
    assertThat(send(List.of(call(Operation.CANCEL, "a", 0, deadline)))).isEmpty();
    List<Batch> cancelling = send(List.of(call(Operation.CANCEL, "b", 0, deadline)));
    assertThat(ids(cancelling)).containsExactly("b");
    assertThat(finish(cancelling.get(0))).isEmpty();

    assertThat(ids(finish(adding.get(0)))).containsExactly("a");
  }

  @Test
  void repeatedAddsOfOneTaskShareABatch() {
    assertThat(ids(send(List.of(add("a"), add("b"), add("a"))))).containsExactly("a a b");
  }

  @Test
  void splitsAtTheItemLimitAndSendsFiveLargeBatchesAtMost() {
    List<TaskCall> calls = IntStream.range(0, 75_000).mapToObj(i -> add("t" + i)).toList();

    assertThat(send(calls))
        .map(batch -> batch.calls().size())
        .hasSize(5)
        .containsOnly(Limits.BATCH_ITEMS);
  }

  @Test
  void anOldCallsDeadlineDoesNotCutANewOneShort() {
    Deadline later = deadline.offset(10, SECONDS);
    List<Batch> first = send(List.of(add("a"), call(Operation.ADD, "b", 0, later)));

    assertThat(first).map(Batch::deadline).containsExactly(deadline);
    assertThat(finish(first.get(0))).map(Batch::deadline).containsExactly(later);
  }

  @Property(tries = 200, seed = "1")
  void everyCallGoesOnceInItsTasksOrderWhateverIsAnsweredFirst(@ForAll long seed) {
    Random random = new Random(seed);
    ring = null;
    Map<TaskKey, ArrayDeque<TaskCall>> expected = new HashMap<>();
    List<Batch> inFlight = new ArrayList<>();
    for (int step = 0; step < 300 || !inFlight.isEmpty() || !alarms.isEmpty(); step++) {
      now += random.nextInt(1000);
      if (!alarms.isEmpty() && (inFlight.isEmpty() || random.nextInt(4) == 0)) {
        alarms.remove(0);
        inFlight.addAll(outbox.alarmRang(now));
      } else if (step < 300 && (inFlight.isEmpty() || random.nextInt(5) < 3)) {
        TaskCall call =
            call(
                Operation.values()[Math.max(0, random.nextInt(6) - 3)],
                "t" + random.nextInt(25),
                random.nextInt(3) == 0 ? Limits.PAYLOAD_BYTES : 0,
                deadline.offset(step * 20L, MILLISECONDS));
        expected.computeIfAbsent(call.key, key -> new ArrayDeque<>()).add(call);
        inFlight.addAll(send(List.of(call)));
      } else {
        Batch batch = inFlight.remove(random.nextInt(inFlight.size()));
        if (batch.shard() == Batch.UNROUTED && random.nextBoolean()) {
          ring = FOUR_SHARDS;
          inFlight.addAll(outbox.routed(batch, now));
        } else {
          batch.calls().forEach(call -> assertThat(expected.get(call.key).poll()).isSameAs(call));
          inFlight.addAll(finish(batch));
        }
      }
      assertWellFormed(inFlight);
    }
    assertThat(expected.values()).allMatch(ArrayDeque::isEmpty);
  }

  private static void assertWellFormed(List<Batch> inFlight) {
    Map<TaskKey, Batch> carriers = new HashMap<>();
    for (Batch batch : inFlight) {
      assertThat(batch.calls().stream().mapToInt(call -> call.bytes).sum())
          .isBetween(1, Outbox.BATCH_BYTES);
      for (TaskCall call : batch.calls()) {
        assertThat(carriers.computeIfAbsent(call.key, key -> batch)).isSameAs(batch);
        assertThat(call.operation).isEqualTo(batch.operation());
        assertThat(batch.shard()).isIn(Batch.UNROUTED, FOUR_SHARDS.shardOf(call.key));
      }
    }
  }

  private List<Batch> send(List<TaskCall> calls) {
    return outbox.add(calls, now);
  }

  private List<Batch> finish(Batch batch) {
    return outbox.finished(batch, now);
  }

  private TaskCall add(String id) {
    return call(Operation.ADD, id, 0, deadline);
  }

  private TaskCall call(Operation operation, String id, int bytes, Deadline until) {
    AddTaskRequest request =
        AddTaskRequest.newBuilder().setData(ByteString.copyFrom(new byte[bytes])).build();
    return new TaskCall(
        operation, TaskKey.of("q", id), request, new Answers<>(Object.class, 0), made++, until);
  }

  private static List<String> ids(List<Batch> batches) {
    return batches.stream()
        .map(b -> b.calls().stream().map(call -> call.key.id()).collect(Collectors.joining(" ")))
        .toList();
  }
}
