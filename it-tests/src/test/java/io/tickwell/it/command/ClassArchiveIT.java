package io.tickwell.it.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.bench.cluster.LocalCluster;
import io.tickwell.it.process.Checkout;
import io.tickwell.it.process.Command;
import io.tickwell.it.process.Finished;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the build has prepared for a quick start, on a real JVM. */
class ClassArchiveIT {
  @Test
  void aNodeAndACommandFindNearlyAllTheirClassesReady(@TempDir Path directory) throws Exception {
    Path node = directory.resolve("node");
    Path command = directory.resolve("command");
    try (LocalCluster cluster =
        LocalCluster.start(Checkout.launcher(), directory, 1, logClassesTo(node))) {
      cluster.awaitReady();
      Command.tickwell("task", "add", "q", "--in", "1s", "--server", cluster.addresses())
          .with(logClassesTo(command))
          .output();
      if (System.getProperty("os.name").equals("Linux")) {
        assertThat(cluster.dataDirectory("n1").resolve("lib")).isEmptyDirectory();
      }
    }

    assertThat(archivedShare(node)).isGreaterThan(0.9);
    assertThat(archivedShare(command)).isGreaterThan(0.9);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-XX:+UseParallelGC -Xmx64m",
        "-XX:+UseZGC -Xmx64m",
        "-Xmx40g",
        "--add-opens=java.base/java.nio=ALL-UNNAMED"
      })
  void otherFlagsPrintNothingMore(String flags) {
    Finished run = Command.tickwell("--version").with(Map.of("TICKWELL_JAVA_OPTS", flags)).run();

    assertThat(run.output()).matches("tickwell \\S+\n");
    assertThat(run.err()).isEmpty();
  }

  private static Map<String, String> logClassesTo(Path file) {
    return Map.of("TICKWELL_JAVA_OPTS", "-Xlog:class+load:file=" + file);
  }

  private static double archivedShare(Path log) throws IOException {
    List<String> loads = Files.readAllLines(log);
    return (double) loads.stream().filter(load -> load.contains("shared objects file")).count()
        / loads.size();
  }
}
