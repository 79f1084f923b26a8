package io.tickwell.bench.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the handling of processes, with scripts for nodes. The integration tests use real ones. */
class LocalClusterTest {
  @TempDir private Path directory;

  @Test
  void aNodeThatExitsIsReportedWithItsLastWords() throws IOException {
    Path launcher = launcher("echo \"$2: $REASON\" >&2; exit 3");
    try (LocalCluster cluster =
        LocalCluster.start(launcher, directory, 1, Map.of("REASON", "disk full"))) {
      assertThatIOException()
          .isThrownBy(cluster::awaitReady)
          .withMessage("node n1 exited with status 3; its last output: --node-id=n1: disk full");
    }
  }

  @Test
  void closeEndsEveryNodeIncludingRestartedOnes() throws Exception {
    List<ProcessHandle> nodes;
    try (LocalCluster cluster = LocalCluster.start(launcher("exec sleep 600"), directory, 2)) {
      cluster.kill("n1");
      assertThat(cluster.nodeIds()).filteredOn(cluster::isRunning).containsExactly("n2");
      cluster.start("n1");
      nodes =
          cluster.nodeIds().stream().map(id -> ProcessHandle.of(cluster.pid(id)).get()).toList();
    }
    assertThat(nodes).hasSize(2).noneMatch(ProcessHandle::isAlive);
  }

  @Test
  void nodesEndWithAParentThatIsKilled() throws Exception {
    // An orphan may stay a zombie, so its end is seen by the closing of a pipe that it holds.
    Path pipe = directory.resolve("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    Process reader = new ProcessBuilder("cat", pipe.toString()).start();
    Process parent =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Parent.class.getName(),
                launcher("exec sleep 600 >'" + pipe + "'").toString())
            .start();
    try {
      assertThat(parent.inputReader().readLine()).isEqualTo("started");
      assertThat(reader.isAlive()).isTrue();
      parent.destroyForcibly();
      await().atMost(Duration.ofMinutes(1)).until(() -> !reader.isAlive());
    } finally {
      parent.destroyForcibly();
      reader.destroyForcibly();
    }
  }

  static final class Parent {
    public static void main(String[] args) throws Exception {
      Path launcher = Path.of(args[0]);
      try (LocalCluster cluster = LocalCluster.start(launcher, launcher.getParent(), 1)) {
        ProcessHandle node = ProcessHandle.of(cluster.pid("n1")).get();
        await()
            .atMost(Duration.ofMinutes(1))
            .until(() -> node.info().arguments().map(List::of).equals(Optional.of(List.of("600"))));
        System.out.println("started");
        node.onExit().get();
      }
    }
  }

  private Path launcher(String script) throws IOException {
    Path launcher = Files.writeString(directory.resolve("launcher"), "#!/bin/sh\n" + script + "\n");
    return Files.setPosixFilePermissions(launcher, PosixFilePermissions.fromString("rwx------"));
  }
}
