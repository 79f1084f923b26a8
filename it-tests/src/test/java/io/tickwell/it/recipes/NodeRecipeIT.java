package io.tickwell.it.recipes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tickwell.it.fixture.Json;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.it.process.Checkout;
import io.tickwell.it.process.Command;
import io.tickwell.it.process.Needs;
import io.tickwell.v1.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeRecipeIT {
  private final Path project = Checkout.root().resolve("it-tests/src/test/node");

  @Test
  void thePageNamesTheVersionsThatAreTested() throws IOException {
    Json manifest = Json.parse(Files.readString(project.resolve("package.json")));
    String packages =
        manifest.find("dependencies").getAsJsonObject().entrySet().stream()
            .map(each -> each.getKey() + "@" + each.getValue().getAsString())
            .collect(Collectors.joining(" "));

    assertThat(RecipePage.block("sh")).isEqualTo("npm install " + packages + "\n");
  }

  @Test
  void addsPullsAndAcks(@TempDir Path directory) throws IOException {
    String node = Needs.program("node");
    Path modules = project.resolve("node_modules");
    assumeTrue(
        Files.exists(modules) || "true".equals(System.getenv("CI")), "run npm ci in " + project);
    TestCluster cluster = TestCluster.shared();
    Files.copy(
        Checkout.root().resolve("proto/src/main/proto/tickwell/v1/timer.proto"),
        directory.resolve("timer.proto"));
    Path program = Files.writeString(directory.resolve("emails.js"), RecipePage.block("js"));

    String printed =
        Command.of(node, program.toString())
            .with(Map.of("NODE_PATH", modules.toString(), "TICKWELL_SERVER", cluster.address("n3")))
            .output();

    assertThat(printed.lines())
        .containsExactly("CREATED welcome-42", "sending welcome-42 to ada@example.com");
    assertThat(cluster.api().get("emails", "welcome-42").getState()).isEqualTo(Task.State.DONE);
  }
}
