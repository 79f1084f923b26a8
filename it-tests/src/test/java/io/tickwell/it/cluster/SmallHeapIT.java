package io.tickwell.it.cluster;

import static io.tickwell.it.fixture.Requests.after;
import static io.tickwell.it.fixture.Requests.at;
import static io.tickwell.it.fixture.Requests.ids;
import static io.tickwell.it.fixture.Requests.later;
import static io.tickwell.it.fixture.Requests.newQueue;
import static io.tickwell.it.fixture.Requests.now;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.UncheckedExecutionException;
import com.google.protobuf.ByteString;
import io.grpc.Status;
import io.tickwell.it.fixture.Api;
import io.tickwell.it.fixture.Http;
import io.tickwell.it.fixture.Recorder;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.it.process.Patience;
import io.tickwell.protocol.Limits;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.BatchAddTasksRequest;
import io.tickwell.v1.BatchAddTasksResponse;
import io.tickwell.v1.TimerServiceGrpc;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** One node is given far more than its heap can hold. */
class SmallHeapIT {
  private static final String NODE = "n1";
  private static final int CONNECTIONS = 12;
  private static final int CALLS_EACH = 8;
  private static final int TASKS_A_CALL = 15;
  private static final int MOST_FLOODS = 4;
  private static final ByteString LARGEST = ByteString.copyFrom(new byte[Limits.PAYLOAD_BYTES]);

  @AutoClose
  private static final TestCluster CLUSTER =
      TestCluster.start("small-heap", 1, TestCluster.SMALL_HEAP);

  private final String queue = newQueue();

  @AfterEach
  void theHeapNeverFilled() {
    assertThat(CLUSTER.log(NODE)).content().doesNotContain("OutOfMemoryError");
  }

  @Test
  void tasksThatAreOnlyOnDiskFireWhenDueAndFarOnesStay() {
    List<String> burst = ids("burst", 60_000);
    List<String> cancelled = ids("burst", 6_000);
    List<String> spread = ids("spread", 200);
    List<String> far = ids("far", 100);
    Instant due = Instant.now().plusSeconds(8);
    Random random = new Random(1);
    Api api = CLUSTER.api();
    api.addAll(spread, id -> at(queue, id, due.plusMillis(random.nextInt(8_000))));
    api.addAll(far, id -> after(queue, id, ofDays(1 + random.nextInt(36_500))));
    api.addAll(burst, id -> at(queue, id, due).setText("x".repeat(500)));
    api.cancelAll(queue, cancelled);
    var farTasks = api.getAll(queue, far);

    CLUSTER.stop(NODE);
    CLUSTER.heal();

    try (Recorder worker = new Recorder(CLUSTER, queue)) {
      List<String> expected = new ArrayList<>(burst.subList(cancelled.size(), burst.size()));
      expected.addAll(spread);
      worker.assertFires(expected, far.size());
    }
    assertThat(CLUSTER.api().getAll(queue, far)).isEqualTo(farTasks);
  }

  @Test
  void overloadIsRefusedChangesNothingAndPasses() {
    Multiset<String> results = HashMultiset.create();
    // A fast disk may keep up with one flood.
    for (int flood = 0; flood < MOST_FLOODS && !results.contains("RESOURCE_EXHAUSTED"); flood++) {
      results.addAll(flood("flood-" + flood));
    }

    assertThat(results.elementSet())
        .contains("RESOURCE_EXHAUSTED")
        .isSubsetOf("CREATED", "RESOURCE_EXHAUSTED");
    Api api = CLUSTER.api();
    api.add(now(queue, "afterwards").setData(LARGEST));
    assertThat(api.take(queue).getId()).isEqualTo("afterwards");
    assertThat(api.queue(queue).getScheduled()).isEqualTo(results.count("CREATED"));
    assertThat(new Http(CLUSTER.http(NODE)).get("/readyz").statusCode()).isEqualTo(200);
  }

  @Test
  void aStreamIsChargedForOneRequestAtATime() throws Exception {
    var stream =
        TimerServiceGrpc.newBlockingV2Stub(CLUSTER.api().channel())
            .withDeadlineAfter(Patience.LIMIT)
            .streamAddTasks();
    BatchAddTasksRequest batch =
        BatchAddTasksRequest.newBuilder()
            .addAllRequests(
                Collections.nCopies(TASKS_A_CALL, later(queue, "").setData(LARGEST).build()))
            .build();

    // Twice the node's budget for calls, in all.
    for (int call = 0; call < 12; call++) {
      stream.write(batch);
      assertThat(stream.read().getResultsList()).hasSize(TASKS_A_CALL);
    }
    stream.halfClose();
  }

  @Test
  void aRequestOfMillionsOfEmptyItemsIsRefusedUnparsed() {
    BatchAddTasksRequest batch =
        BatchAddTasksRequest.newBuilder()
            .addAllRequests(Collections.nCopies(4_000_000, AddTaskRequest.getDefaultInstance()))
            .build();
    String json = "{\"requests\":[" + String.join(",", Collections.nCopies(2_700_000, "{}")) + "]}";

    assertThatThrownBy(() -> CLUSTER.api().timers().batchAddTasks(batch))
        .hasMessageContainingAll("INVALID_ARGUMENT", "500000 fields");
    assertThat(new Http(CLUSTER.http(NODE)).call("TimerService/BatchAddTasks", json).body())
        .contains("500000 fields");
  }

  /** Sends 360 MiB at once, and gives each task's outcome or error code. */
  private List<String> flood(String prefix) {
    List<Api> connections =
        Stream.generate(() -> new Api(CLUSTER.address(NODE))).limit(CONNECTIONS).toList();
    try {
      List<ListenableFuture<BatchAddTasksResponse>> calls = new ArrayList<>();
      for (int call = 0; call < CONNECTIONS * CALLS_EACH; call++) {
        BatchAddTasksRequest.Builder batch = BatchAddTasksRequest.newBuilder();
        ids(prefix + "-" + call, TASKS_A_CALL)
            .forEach(id -> batch.addRequests(later(queue, id).setData(LARGEST)));
        calls.add(
            TimerServiceGrpc.newFutureStub(connections.get(call % CONNECTIONS).channel())
                .withDeadlineAfter(Patience.LIMIT)
                .batchAddTasks(batch.build()));
      }
      return calls.stream().flatMap(SmallHeapIT::resultsOf).toList();
    } finally {
      connections.forEach(Api::close);
    }
  }

  private static Stream<String> resultsOf(ListenableFuture<BatchAddTasksResponse> call) {
    try {
      return Futures.getUnchecked(call).getResultsList().stream()
          .map(
              each ->
                  each.hasError() ? each.getError().getCode().name() : each.getOutcome().name());
    } catch (UncheckedExecutionException e) {
      return Collections.nCopies(TASKS_A_CALL, Status.fromThrowable(e).getCode().name()).stream();
    }
  }
}
