package io.tickwell.it.clock;

import io.tickwell.it.fixture.TestCluster;
import io.tickwell.it.process.Command;
import io.tickwell.it.process.Needs;
import io.tickwell.it.scenarios.Launchers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;

/** A wall clock for each node's process, by libfaketime. Monotonic clocks stay true. */
final class WallClocks implements AutoCloseable {
  /** Unless the "monotonic fix" is off, the JVM's timed waits return at once. */
  private static final String SETTINGS =
      """
      export LD_PRELOAD='%s' FAKETIME_TIMESTAMP_FILE="${0%%/*}/$node" FAKETIME_CACHE_DURATION=1
      export FAKETIME_DONT_FAKE_MONOTONIC=1 FAKETIME_FORCE_MONOTONIC_FIX=0 NO_FAKE_STAT=1
      """;

  private final String name;
  private final int size;
  private final Path launcher;
  private TestCluster cluster;

  /** Every clock starts true. */
  WallClocks(String name, int size) throws IOException {
    this.name = name;
    this.size = size;
    String library =
        Command.of(Needs.program("faketime"), "-m", "-f", "+0", "printenv", "LD_PRELOAD")
            .output()
            .strip();
    launcher = Launchers.write(name, SETTINGS.formatted(library));
    for (int node = 1; node <= size; node++) {
      set("n" + node, Duration.ZERO);
    }
  }

  TestCluster startCluster() {
    cluster = TestCluster.start(name, size, TestCluster.SMALL_HEAP, launcher);
    return cluster;
  }

  /** A node that is running sees the step within two seconds. */
  void set(String node, Duration error) throws IOException {
    Path next =
        Files.writeString(launcher.resolveSibling("next"), "%+d%n".formatted(error.toSeconds()));
    Files.move(next, launcher.resolveSibling(node), StandardCopyOption.ATOMIC_MOVE);
  }

  /** What libfaketime leaves when it is killed would fail a later process with the same id. */
  @Override
  public void close() throws IOException {
    if (cluster != null) {
      for (String node : cluster.ids()) {
        Files.deleteIfExists(Path.of("/dev/shm/faketime_shm_" + cluster.pid(node)));
        Files.deleteIfExists(Path.of("/dev/shm/sem.faketime_sem_" + cluster.pid(node)));
      }
    }
  }
}
