package io.tickwell.it.disk;

import static io.tickwell.it.process.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.StatusRuntimeException;
import io.tickwell.it.fixture.Http;
import io.tickwell.it.fixture.RaftFiles;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.v1.GetClusterResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Nodes restart on damaged directories, with their original command lines. A healed node leads a
 * shard, so its copy gives a third of the answers that are then checked.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ReplicaRepairIT {
  private static final int SHARDS = 3;
  private static final String REBUILT = "is rebuilt";

  @AutoClose
  private static final TestCluster CLUSTER =
      TestCluster.start("repair", SHARDS, TestCluster.SMALL_HEAP);

  private static final Stock STOCK = new Stock();

  @AfterEach
  void nothingIsMissing() {
    CLUSTER.heal();
    STOCK.assertWhole(CLUSTER);
  }

  @Test
  void aTornTailOnOneNodeIsCutOff() throws IOException {
    STOCK.add(CLUSTER, "before-one-tear", 60);
    CLUSTER.kill("n1");
    files("n1").tearLogTails();

    assertThat(outputOfRestart("n1")).contains("torn").doesNotContain(REBUILT);
  }

  @Test
  void tornTailsOnEveryNodeAreCutOff() throws IOException {
    STOCK.add(CLUSTER, "before-every-tear", 60);
    CLUSTER.killAll();
    for (String node : CLUSTER.ids()) {
      files(node).tearLogTails();
    }

    CLUSTER.restart(CLUSTER.ids());

    STOCK.add(CLUSTER, "after-every-tear", 60);
  }

  @Test
  void aFlippedByteInMidLogRebuildsTheReplica() throws IOException {
    STOCK.add(CLUSTER, "flipped", 60);
    STOCK.add(CLUSTER, "beyond-the-flip", 60);
    await("n3 to log both")
        .ignoreException(UncheckedIOException.class)
        .until(() -> files("n3").groupsThatLogged("beyond-the-flip") == SHARDS);
    CLUSTER.kill("n3");
    files("n3").flipInLogs("flipped");

    assertThat(outputOfRestart("n3")).contains("corrupt", REBUILT);
  }

  @Test
  void aFlippedByteInASnapshotRebuildsTheReplica() throws IOException {
    STOCK.addUntilSnapshots(CLUSTER, files("n2"));
    CLUSTER.kill("n2");
    files("n2").flipInSnapshots();

    assertThat(outputOfRestart("n2")).contains(REBUILT);
  }

  @Test
  void eachKindOfMissingFileRebuildsItsReplica() throws IOException {
    STOCK.add(CLUSTER, "in-the-open-log", 60);
    STOCK.assertWhole(CLUSTER);
    CLUSTER.stop("n3");
    List<String> groups = new RaftFiles(CLUSTER.data("n3")).groups();
    files("n3").delete(groups.get(0));
    files("n3").delete(groups.get(1) + "/current/raft-meta");
    files("n3").delete(groups.get(2) + "/(sm|current/log_.*)");
    files("n3").delete(groups.get(3) + "/(sm|current/log_inprogress_.*)");

    assertThat(outputOfRestart("n3").lines())
        .noneMatch(line -> line.contains("Exception"))
        .filteredOn(line -> line.contains(REBUILT))
        .hasSameSizeAs(groups);
  }

  @Test
  void anEmptiedDirectoryIsRebuilt() throws IOException {
    STOCK.addUntilSnapshots(CLUSTER, files("n1"));
    CLUSTER.kill("n1");
    files("n1").empty();

    assertThat(outputOfRestart("n1")).contains(REBUILT);
  }

  /**
   * With the emptied node's vote, the laggard would lead and erase what it had missed. This goes
   * first, since a laggard that has a snapshot discounts such a vote by itself.
   */
  @Test
  @Order(1)
  void anEmptiedNodeDoesNotElectOneThatLacksWhatItForgot() throws IOException {
    String keeper = "n1";
    String emptied = "n2";
    String laggard = "n3";
    CLUSTER.kill(laggard);
    STOCK.add(CLUSTER, "on-two-nodes", 60);
    CLUSTER.killAll();
    files(emptied).empty();

    CLUSTER.launch(emptied);
    CLUSTER.launch(laggard);

    await("the two to meet")
        .ignoreException(StatusRuntimeException.class)
        .until(
            () ->
                Stream.of(emptied, laggard)
                    .allMatch(
                        node ->
                            CLUSTER.api(node).cluster().getNodesList().stream()
                                    .filter(GetClusterResponse.Node::getUp)
                                    .count()
                                == 2));
    // Time for many elections.
    Instant end = Instant.now().plusSeconds(4);
    await("a while with no leader")
        .until(
            () -> {
              assertThat(CLUSTER.api(laggard).cluster().getShardsList())
                  .map(GetClusterResponse.Shard::getLeader)
                  .containsOnly("");
              assertThat(new Http(CLUSTER.http(emptied)).get("/readyz").statusCode())
                  .isEqualTo(503);
              return Instant.now().isAfter(end);
            });

    CLUSTER.restart(keeper);
    CLUSTER.others(keeper).forEach(CLUSTER::awaitReady);
  }

  private static NodeFiles files(String node) {
    return new NodeFiles(CLUSTER.data(node));
  }

  private static String outputOfRestart(String node) throws IOException {
    int earlier = Files.readString(CLUSTER.log(node)).length();
    CLUSTER.restart(node);
    return Files.readString(CLUSTER.log(node)).substring(earlier);
  }
}
