package io.tickwell.it.disk;

import static io.tickwell.it.fixture.Refusals.assertOneLine;
import static io.tickwell.it.fixture.Refusals.assertRefused;
import static io.tickwell.it.fixture.Requests.ids;
import static io.tickwell.it.fixture.Requests.later;
import static io.tickwell.it.fixture.Requests.newQueue;
import static io.tickwell.it.fixture.Requests.now;
import static io.tickwell.it.process.Patience.await;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.tickwell.it.fixture.Api;
import io.tickwell.it.fixture.Recorder;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.it.process.Command;
import io.tickwell.it.process.Needs;
import io.tickwell.it.process.Patience;
import io.tickwell.it.scenarios.Launchers;
import io.tickwell.it.scenarios.SideBySide;
import io.tickwell.v1.BatchCancelTasksResponse;
import io.tickwell.v1.BatchGetTasksResponse;
import io.tickwell.v1.CancelTaskResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Disks that fill, fail and free up, and damage where there is no other copy. */
class DiskTroubleIT {
  private static final String NODE = "n1";

  /** The mount is private to the node's process, and goes with it. */
  private static final String ON_A_SMALL_DISK =
      """
      mkdir -p "$data"
      set -- unshare --mount sh -c 'mount -t tmpfs -o size=128m tmpfs "$0" && exec "$@"' "$data" "$@"
      """;

  @TestFactory
  List<DynamicTest> disks() {
    return new SideBySide()
        .run("space comes back", this::diskUseFallsOnceTasksFinish)
        .run("nearly full", this::aNearlyFullDiskRefusesOnlyAdds)
        .run("write error", this::aWriteErrorHaltsTheNodeAndLosesNothingAcknowledged)
        .run("damage with no peer", this::aLoneNodeRefusesToStartOnDamage)
        .tests();
  }

  private void diskUseFallsOnceTasksFinish() {
    try (TestCluster cluster = lone("reclaim")) {
      NodeFiles files = new NodeFiles(cluster.data(NODE));
      Stock finished = new Stock();
      Stock kept = new Stock();
      kept.add(cluster, "kept", 60);
      finished.add(cluster, "large", 1000);
      long peak = files.bytes();

      cluster.api().cancelAll(finished.queue(), finished.ids());

      await("disk use to fall from " + peak)
          .pollInterval(ofMillis(500))
          .until(files::bytes, bytes -> bytes < peak / 5);
      kept.assertWhole(cluster);
    }
  }

  private void aNearlyFullDiskRefusesOnlyAdds() throws IOException {
    Needs.root();
    Needs.program("unshare");
    String queue = newQueue();
    try (TestCluster cluster =
        TestCluster.start(
            "full-disk",
            1,
            TestCluster.SMALL_HEAP,
            Launchers.write("full-disk", ON_A_SMALL_DISK))) {
      Api api = cluster.api();
      api.addAll(ids("fires", 100), id -> now(queue, id));
      api.addAll(ids("cancelled", 100), id -> now(queue, id));
      Path disk = Path.of("/proc/" + cluster.pid(NODE) + "/root" + cluster.data(NODE));
      long room = disk.toFile().getUsableSpace();
      assertThat(room).as("the room on the node's own mount").isLessThan(128 << 20);

      Path filler = Files.write(disk.resolve("filler"), new byte[(int) room - (16 << 20)]);

      await("the node to notice").until(() -> api.cluster().getNodes(0).getDiskFull());
      await("adds to be refused")
          .untilAsserted(
              () ->
                  assertRefused(
                          Status.Code.RESOURCE_EXHAUSTED,
                          () -> api.add(later("probes", UUID.randomUUID().toString())))
                      .contains("disk", NODE));
      assertRefused(Status.Code.RESOURCE_EXHAUSTED, () -> api.add(now(queue, "refused")));
      assertThat(api.cancelAll(queue, ids("cancelled", 100)))
          .map(BatchCancelTasksResponse.Result::getOutcome)
          .containsOnly(CancelTaskResponse.Outcome.CANCELLED);
      try (Recorder worker = new Recorder(cluster, queue)) {
        worker.assertFires(ids("fires", 100), 0);
      }

      Files.delete(filler);
      await("adds to resume")
          .ignoreException(StatusRuntimeException.class)
          .until(() -> api.add(now(queue, "refused")).hasTask());
    }
  }

  private void aWriteErrorHaltsTheNodeAndLosesNothingAcknowledged() {
    String prlimit = Needs.program("prlimit");
    try (TestCluster cluster = lone("write-error")) {
      Stock stock = new Stock();
      stock.add(cluster, "before", 60);
      ProcessHandle node = ProcessHandle.of(cluster.pid(NODE)).orElseThrow();
      String queue = newQueue();
      List<String> acknowledged = new ArrayList<>();

      // From now on, a write beyond this offset in any file fails.
      Command.of(prlimit, "--pid=" + node.pid(), "--fsize=" + (512 << 10)).output();
      assertRefused(
          Status.Code.UNAVAILABLE,
          () -> {
            for (String id : ids("task", 100)) {
              cluster.api().add(later(queue, id).setText("x".repeat(20_000)));
              acknowledged.add(id);
            }
          });

      assertThat(node.onExit()).succeedsWithin(Patience.LIMIT);
      assertThat(cluster.stop(NODE)).isOne();
      assertThat(cluster.log(NODE)).content().contains("File too large");
      cluster.restart(NODE);
      stock.assertWhole(cluster);
      assertThat(cluster.api().getAll(queue, acknowledged))
          .isNotEmpty()
          .allMatch(BatchGetTasksResponse.Result::hasTask);
    }
  }

  private void aLoneNodeRefusesToStartOnDamage() throws IOException {
    try (TestCluster cluster = lone("lone-damage")) {
      NodeFiles files = new NodeFiles(cluster.data(NODE));
      Stock stock = new Stock();
      stock.addUntilSnapshots(cluster, files);
      stock.add(cluster, "flipped", 1);
      stock.add(cluster, "beyond-the-flip", 1);
      cluster.stop(NODE);
      Command serve =
          Command.tickwell(
              "serve",
              "--node-id",
              NODE,
              "--peers",
              cluster.peers(),
              "--data",
              files.data().toString());

      List<NodeFiles.Flip> flips = files.flipInLogs("flipped");
      assertOneLine(1, serve).contains("damaged", files.data().toString(), "log_");
      flips.forEach(NodeFiles.Flip::apply);

      flips = files.flipInSnapshots();
      assertOneLine(1, serve).contains("damaged", files.data().toString());
      flips.forEach(NodeFiles.Flip::apply);

      // The refusals destroyed nothing.
      cluster.restart(NODE);
      stock.assertWhole(cluster);
    }
  }

  private static TestCluster lone(String name) {
    return TestCluster.start(name, 1, TestCluster.SMALL_HEAP);
  }
}
