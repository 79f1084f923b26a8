package io.tickwell.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.it.fixture.TestCluster;
import io.tickwell.it.process.Checkout;
import io.tickwell.it.process.Command;
import io.tickwell.v1.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadmeIT {
  private static final String ADDRESS = "\"127.0.0.1:7700\"";
  private static final Pattern JAVA_BLOCK = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);

  @Test
  void theUnpaidOrderExampleCompilesAndRuns(@TempDir Path directory) throws IOException {
    TestCluster cluster = TestCluster.sharedSingle();
    String readme = Files.readString(Checkout.root().resolve("README.md"));
    String example = JAVA_BLOCK.matcher(readme).results().findFirst().orElseThrow().group(1);
    assertThat(example).contains(ADDRESS);
    Path source = directory.resolve("UnpaidOrders.java");
    Files.writeString(source, example.replace(ADDRESS, '"' + cluster.addresses() + '"'));
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");

    String printed =
        Command.of(java.toString(), "-cp", Checkout.distribution() + "/lib/*", source.toString())
            .output();

    assertThat(printed).contains("order-67890");
    assertThat(cluster.api().getAll("unpaid-orders", List.of("order-12345", "order-67890")))
        .map(result -> result.getTask().getState())
        .containsExactly(Task.State.CANCELLED, Task.State.DONE);
  }
}
