package io.tickwell.it.cluster;

import static io.tickwell.it.fixture.Refusals.assertRefused;
import static io.tickwell.it.fixture.Refusals.onceAvailable;
import static io.tickwell.it.fixture.Requests.after;
import static io.tickwell.it.fixture.Requests.cancelOf;
import static io.tickwell.it.fixture.Requests.ids;
import static io.tickwell.it.fixture.Requests.later;
import static io.tickwell.it.fixture.Requests.newQueue;
import static io.tickwell.it.fixture.Requests.now;
import static io.tickwell.it.process.Patience.await;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.common.collect.Iterables;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.MetadataUtils;
import io.tickwell.it.fixture.Api;
import io.tickwell.it.fixture.Http;
import io.tickwell.it.fixture.Recorder;
import io.tickwell.it.fixture.Requests;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.it.process.Patience;
import io.tickwell.protocol.Routing;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.AddTaskResponse;
import io.tickwell.v1.BatchAddTasksRequest;
import io.tickwell.v1.BatchAddTasksResponse;
import io.tickwell.v1.BatchCancelTasksResponse;
import io.tickwell.v1.CancelTaskRequest;
import io.tickwell.v1.CancelTaskResponse;
import io.tickwell.v1.Firing;
import io.tickwell.v1.GetClusterResponse;
import io.tickwell.v1.GetQueueResponse;
import io.tickwell.v1.Task;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Nodes die and come back. The tests share one cluster, which is made whole before each. */
class FailoverIT {
  private static final String ID = "order-1";

  @AutoClose private static final TestCluster CLUSTER = TestCluster.start("failover", 3);

  private final String queue = newQueue();

  @BeforeEach
  void heal() {
    CLUSTER.heal();
  }

  @Test
  void nodesKilledTogetherFireEveryAcknowledgedTaskAndNoCancelledOne() {
    Api api = CLUSTER.api();
    api.addAll(ids("done", 30), id -> now(queue, id));
    api.ack(api.take(queue, 30, Requests.FAR));
    api.addAll(ids("held", 30), id -> now(queue, id));
    api.take(queue, 30, ofSeconds(3));
    // Some fall due before the crash, some during the outage and some after it.
    Random random = new Random(1);
    for (String kind : List.of("kept", "cancelled")) {
      api.addAll(ids(kind, 1000), id -> after(queue, id, ofMillis(random.nextInt(12_000))));
    }
    assertThat(api.cancelAll(queue, ids("cancelled", 1000)))
        .map(BatchCancelTasksResponse.Result::getOutcome)
        .containsOnly(CancelTaskResponse.Outcome.CANCELLED);

    List<String> acknowledged = addUntilAllAreKilled(api);
    CLUSTER.restart(CLUSTER.ids());

    try (Recorder worker = new Recorder(CLUSTER, queue)) {
      Set<String> fired = worker.awaitAllBut(0);
      // The add that was cut off may have acted.
      fired.remove("last-" + acknowledged.size());
      assertThat(fired)
          .containsExactlyInAnyOrderElementsOf(
              Iterables.concat(ids("held", 30), ids("kept", 1000), acknowledged));
    }
  }

  @Test
  void aWorkerThatOutlivesEveryNodeRunsEachTaskOnce() {
    List<String> ids = ids("task", 3000);
    Random random = new Random(2);
    CLUSTER.api().addAll(ids, id -> after(queue, id, ofMillis(random.nextInt(4000))));

    try (Recorder worker = new Recorder(CLUSTER, queue)) {
      await("the first firings").until(() -> worker.count() > 1000);
      CLUSTER.killAll();
      CLUSTER.restart(CLUSTER.ids());

      worker.assertFires(ids, 0);
    }
  }

  @Test
  void aNewLeaderRepeatsTheOldOnesAnswersAndHonoursItsTokens() {
    String leader = CLUSTER.leaderOf(queue, ID);
    Api api = CLUSTER.api(CLUSTER.others(leader).get(0));
    AddTaskRequest.Builder add = later(queue, ID).setRequestId("add");
    CancelTaskRequest cancel = cancelOf(queue, ID).setRequestId("cancel").build();
    BatchAddTasksRequest.Builder batch = BatchAddTasksRequest.newBuilder().setRequestId("batch");
    ids("task", 60).forEach(id -> batch.addRequests(later(queue, id)));
    AddTaskResponse added = api.add(add);
    CancelTaskResponse cancelled = api.timers().cancelTask(cancel);
    BatchAddTasksResponse batched = api.timers().batchAddTasks(batch.build());
    api.cancelAll(queue, ids("task", 60));
    api.add(now(queue, ID));
    Firing held = api.take(queue);

    CLUSTER.kill(leader);

    assertThat(onceAvailable(() -> api.add(add))).isEqualTo(added);
    assertThat(onceAvailable(() -> api.timers().cancelTask(cancel))).isEqualTo(cancelled);
    await("the batch's first answer")
        .untilAsserted(
            () ->
                assertThat(onceAvailable(() -> api.timers().batchAddTasks(batch.build())))
                    .isEqualTo(batched));
    assertThat(onceAvailable(() -> api.queue(queue)))
        .extracting(GetQueueResponse::getScheduled, GetQueueResponse::getFiring)
        .containsExactly(0L, 1L);
    assertThat(onceAvailable(() -> api.ack(held))).isEmpty();
    assertThat(onceAvailable(() -> api.get(queue, ID)).getState()).isEqualTo(Task.State.DONE);
  }

  @Test
  void aNodeThatStopsAndReturnsLeadsOneShardAgain() {
    CLUSTER.stop("n3");
    await("n3 to show as down and lead nothing")
        .untilAsserted(
            () -> {
              GetClusterResponse view = CLUSTER.api().cluster();
              assertThat(view.getNodesList())
                  .filteredOn(GetClusterResponse.Node::getUp)
                  .map(GetClusterResponse.Node::getId)
                  .containsOnly("n1", "n2");
              assertThat(view.getShardsList())
                  .map(GetClusterResponse.Shard::getLeader)
                  .containsOnly("n1", "n2");
            });

    CLUSTER.restart("n3");

    await("n3 to lead")
        .untilAsserted(
            () ->
                assertThat(CLUSTER.api().cluster().getShardsList())
                    .map(GetClusterResponse.Shard::getLeader)
                    .containsExactlyInAnyOrder("n1", "n2", "n3"));
  }

  @Test
  void aLeaderWithNoMajorityAcknowledgesNothingAndIsNotReady() {
    String leader = CLUSTER.leaderOf(queue, ID);
    Api api = CLUSTER.api(leader);
    Http http = new Http(CLUSTER.http(leader));
    AddTaskRequest add = later(queue, ID).setRequestId("add").build();

    CLUSTER.others(leader).forEach(CLUSTER::kill);

    assertThat(
            catchThrowableOfType(
                StatusRuntimeException.class,
                () -> api.timers().withDeadlineAfter(ofSeconds(2)).addTask(add)))
        .extracting(failure -> failure.getStatus().getCode())
        .isIn(Status.Code.UNAVAILABLE, Status.Code.DEADLINE_EXCEEDED);
    await("/readyz to fail").until(() -> http.get("/readyz").statusCode() == 503);
    assertThat(http.get("/healthz").statusCode()).isEqualTo(200);
    assertThat(api.cluster().getNodesList()).hasSize(3);

    CLUSTER.heal();
    assertThat(onceAvailable(() -> api.timers().addTask(add)).getOutcome())
        .isEqualTo(AddTaskResponse.Outcome.CREATED);
    assertThat(api.queue(queue).getScheduled()).isOne();
  }

  @Test
  void aFollowerRefusesADirectCallAndNamesTheLeader() {
    Metadata direct = new Metadata();
    direct.put(Routing.DIRECT, "1");
    Api follower = CLUSTER.api(CLUSTER.followerOf(queue, ID));
    var stub =
        follower.timers().withInterceptors(MetadataUtils.newAttachHeadersInterceptor(direct));

    StatusRuntimeException refusal =
        catchThrowableOfType(
            StatusRuntimeException.class, () -> stub.addTask(later(queue, ID).build()));

    assertThat(refusal.getStatus().getCode()).isEqualTo(Status.Code.UNAVAILABLE);
    assertThat(refusal.getTrailers().get(Routing.LEADER)).isEqualTo(CLUSTER.leaderOf(queue, ID));
    assertRefused(Status.Code.NOT_FOUND, () -> follower.get(queue, ID));
  }

  /** Kills every node while adds are under way, and gives the ids of those that were answered. */
  private List<String> addUntilAllAreKilled(Api api) {
    List<String> acknowledged = new CopyOnWriteArrayList<>();
    CompletableFuture<Void> adding =
        CompletableFuture.runAsync(
            () ->
                ids("last", 10_000)
                    .forEach(id -> acknowledged.add(api.add(now(queue, id)).getTask().getId())));
    await("some adds").until(() -> acknowledged.size() >= 20);
    CLUSTER.killAll();
    assertThat(adding).failsWithin(Patience.LIMIT);
    return acknowledged;
  }
}
