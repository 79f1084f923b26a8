package io.tickwell.it.api;

import static io.tickwell.it.fixture.Refusals.assertRefused;
import static io.tickwell.it.fixture.Requests.at;
import static io.tickwell.it.fixture.Requests.ids;
import static io.tickwell.it.fixture.Requests.later;
import static io.tickwell.it.process.Patience.await;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Status;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.grpc.reflection.v1.ServiceResponse;
import io.tickwell.it.fixture.Requests;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.it.process.Patience;
import io.tickwell.protocol.Times;
import io.tickwell.v1.Firing;
import io.tickwell.v1.GetClusterResponse;
import io.tickwell.v1.GetQueueResponse;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class AdminIT extends OnEachTopology {
  @Test
  void countsAQueueAcrossItsShards() {
    api.addAll(ids("later", 40), id -> later(queue, id));
    assertCounts(40, 0);
    assertThat(Times.toJava(api.queue(queue).getOldestOverdue())).isZero();

    api.addAll(ids("overdue", 20), id -> at(queue, id, Instant.now().minusSeconds(600)));
    assertCounts(60, 0);
    assertThat(Times.toJava(api.queue(queue).getOldestOverdue()))
        .isBetween(ofMinutes(9), ofMinutes(20));

    List<Firing> firings = api.take(queue, 20, Requests.FAR);
    assertCounts(40, 20);
    assertThat(Times.toJava(api.queue(queue).getOldestOverdue())).isZero();

    api.ack(firings.subList(0, 15));
    api.fail(firings.get(15), "later", Requests.FAR);
    api.cancelAll(queue, ids("later", 10));
    assertCounts(31, 4);
  }

  @Test
  void showsTheDefaultSettingsOnceAQueueIsUsed() {
    assertRefused(Status.Code.NOT_FOUND, () -> api.queue(queue));
    api.add(later(queue, ID));

    GetQueueResponse found = api.queue(queue);

    assertThat(found.getQueue()).isEqualTo(queue);
    assertThat(Times.toJava(found.getSettings().getRetention())).isEqualTo(ofHours(24));
    assertThat(Times.toJava(found.getSettings().getMinBackoff())).isEqualTo(ofSeconds(1));
    assertThat(Times.toJava(found.getSettings().getMaxBackoff())).isEqualTo(ofHours(1));
  }

  @Test
  void everyNodeDescribesTheClusterWithOneLeadershipEach() {
    TestCluster cluster = topology.cluster();
    String clusterId = api.cluster().getClusterId();
    assertThat(clusterId).isNotEmpty();
    for (String node : cluster.ids()) {
      await("an even spread of leaders, as seen by " + node)
          .untilAsserted(
              () -> {
                GetClusterResponse view = cluster.api(node).cluster();
                assertThat(view.getNodeId()).isEqualTo(node);
                assertThat(view.getClusterId()).isEqualTo(clusterId);
                assertDescribes(cluster, view);
              });
    }
  }

  @Test
  void answersHealthChecks() {
    HealthCheckResponse health =
        HealthGrpc.newBlockingStub(api.channel())
            .withDeadlineAfter(Patience.LIMIT)
            .check(HealthCheckRequest.getDefaultInstance());

    assertThat(health.getStatus()).isEqualTo(HealthCheckResponse.ServingStatus.SERVING);
  }

  @Test
  void listsItsServicesByReflection() throws Exception {
    var call =
        ServerReflectionGrpc.newBlockingV2Stub(api.channel())
            .withDeadlineAfter(Patience.LIMIT)
            .serverReflectionInfo();
    call.write(ServerReflectionRequest.newBuilder().setListServices("").build());
    call.halfClose();

    assertThat(call.read().getListServicesResponse().getServiceList())
        .map(ServiceResponse::getName)
        .contains("tickwell.v1.TimerService", "tickwell.v1.AdminService", "grpc.health.v1.Health");
  }

  private static void assertDescribes(TestCluster cluster, GetClusterResponse view) {
    assertThat(view.getNodesList())
        .allSatisfy(
            node -> {
              assertThat(node.getAddress()).isEqualTo(cluster.address(node.getId()));
              assertThat(node.getVersion()).matches("\\d+\\.\\d+\\.\\d+.*");
              assertThat(node.getUp()).isTrue();
            })
        .map(GetClusterResponse.Node::getId)
        .containsExactlyInAnyOrderElementsOf(cluster.ids());
    assertThat(view.getShardsList())
        .allSatisfy(
            shard ->
                assertThat(shard.getReplicasList())
                    .containsExactlyInAnyOrderElementsOf(cluster.ids()))
        .map(GetClusterResponse.Shard::getLeader)
        .containsExactlyInAnyOrderElementsOf(cluster.ids());
    assertThat(view.getShardsList())
        .map(GetClusterResponse.Shard::getFirstPoint)
        .startsWith(0L)
        .isSortedAccordingTo(Long::compareUnsigned);
  }

  private void assertCounts(long scheduled, long firing) {
    assertThat(api.queue(queue))
        .extracting(
            GetQueueResponse::getScheduled, GetQueueResponse::getFiring, GetQueueResponse::getDead)
        .containsExactly(scheduled, firing, 0L);
  }
}
