package io.tickwell.client.routing;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.v1.GetClusterResponse;
import io.tickwell.v1.GetClusterResponse.Node;
import io.tickwell.v1.GetClusterResponse.Shard;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClusterViewTest {
  private static final long MINUTE = SECONDS.toNanos(60);

  private final ClusterView view = new ClusterView(List.of("n1:1"), true, 0);

  @Test
  void findsTheLeaderFromOneAddress() {
    assertThat(view.startProbes(0, 0)).containsExactly("n1:1");
    answer("n1", "n2", 1);
    assertThat(view.route(0, 0)).isNull();
    assertThat(view.startProbes(0, MINUTE)).containsExactly("n2:1", "n3:1");
    answer("n2", "n2", 1);

    assertThat(view.route(0, 0)).isEqualTo(new Route("n2:1", true));
  }

  @Test
  void theHigherTermWinsWhicheverAnswersLast() {
    answer("n1", "n1", 1);
    Route old = view.route(0, 0);
    assertThat(view.isSuperseded(0, old, 0)).isFalse();
    answer("n2", "n2", 2);
    answer("n1", "n1", 1);

    assertThat(view.route(0, 0)).isEqualTo(new Route("n2:1", true));
    assertThat(view.isSuperseded(0, old, 0)).isTrue();
  }

  @Test
  void followsAHint() {
    answer("n1", "n1", 1);
    answer("n3", "n1", 1);
    view.hint(0, "n3");

    assertThat(view.route(0, 0)).isEqualTo(new Route("n3:1", true));
  }

  @Test
  void onlyAClientHasTheGivenAddressForwardWhenTheLeadersIsUnreachable() {
    ClusterView ofNode = new ClusterView(List.of("n1:1"), false, 0);
    for (ClusterView each : List.of(view, ofNode)) {
      each.answered("n1:1", cluster("ours", "n1", "n2", 1), 0);
      each.failed("n2:1", "unknown host", 0);
    }

    assertThat(view.route(0, 0)).isEqualTo(new Route("n1:1", false));
    assertThat(ofNode.route(0, 0)).isNull();
  }

  @Test
  void waitsOutAnElectionBeforeForwardingToALostLeader() {
    answer("n1", "n2", 1);
    answer("n2", "n2", 1);
    view.disconnected("n2:1", 0);

    assertThat(view.route(0, 1)).isNull();
    assertThat(view.route(0, MINUTE)).isEqualTo(new Route("n1:1", false));
  }

  @Test
  void neverUsesAnAddressOfAnotherCluster() {
    answer("n1", "n2", 1);
    view.answered("n2:1", cluster("theirs", "n2", "n2", 9), 0);
    assertThat(view.route(0, 0)).isEqualTo(new Route("n1:1", false));

    view.answered("n1:1", cluster("theirs", "n1", "n1", 9), 0);
    assertThat(view.route(0, MINUTE)).isNull();
    assertThat(view.route(Router.ANY_NODE, MINUTE)).isNull();
    assertThat(view.obstacle()).isEqualTo("cannot reach Tickwell at n1:1 (another cluster)");
  }

  @Test
  void knowsWhenNoNodeIsInTouchWithAMajority() {
    assertThat(view.lacksMajority()).isFalse();
    answer("n1", "n1", 1);
    assertThat(view.lacksMajority()).isFalse();

    GetClusterResponse.Builder alone = cluster("ours", "n1", "n1", 1).toBuilder();
    alone.getNodesBuilderList().stream().skip(1).forEach(node -> node.setUp(false));
    view.answered("n1:1", alone.build(), 0);

    assertThat(view.lacksMajority()).isTrue();
  }

  private void answer(String node, String leader, long term) {
    view.answered(node + ":1", cluster("ours", node, leader, term), 0);
  }

  private static GetClusterResponse cluster(String id, String node, String leader, long term) {
    GetClusterResponse.Builder cluster = GetClusterResponse.newBuilder();
    for (String member : List.of("n1", "n2", "n3")) {
      cluster.addNodes(Node.newBuilder().setId(member).setAddress(member + ":1").setUp(true));
    }
    cluster.addShards(Shard.newBuilder().setLeader(leader).setTerm(term));
    return cluster.setClusterId(id).setNodeId(node).build();
  }
}
