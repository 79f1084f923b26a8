package io.tickwell.deploy;

import static io.tickwell.it.process.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonParser;
import io.tickwell.it.process.Command;
import io.tickwell.it.process.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the compose file's services in namespaces, with no Docker engine. */
class ComposeClusterIT {
  private static final List<String> SERVICES = List.of("n1", "n2", "n3");
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(300);
  private static final int CURL_HTTP_ERROR = 22;
  private static final int CURL_UNKNOWN_HOST = 6;
  private static final int CURL_CANNOT_CONNECT = 7;

  @Test
  void servicesFormAClusterServeTheHostAndKeepTasksOnTheirVolumes(@TempDir Path scratch)
      throws IOException {
    Needs.root();
    Stream.of("ip", "curl").forEach(Needs::program);
    try (Engine engine = new Engine(Compose.read(), scratch)) {
      engine.createNetwork();
      startWithOneNodeAhead(engine);
      assertHostReachesOnlyPublishedPorts(engine);
      addAndFireFromHost(engine);
      List<String> kept = addOverHttp(engine, 7721, "kept");

      replace(engine, List.of("n2"));
      // With every container new, only the volumes can hold the tasks.
      replace(engine, SERVICES);

      Command work = engine.container("n2").exec(List.of("tickwell", "work", "kept", "--ack"));
      assertFires(work, kept);
    }
  }

  /** The first node starts before its peers' names resolve. */
  private static void startWithOneNodeAhead(Engine engine) throws IOException {
    Container first = engine.up("n1");
    await("an unready answer from a node with no majority")
        .pollInterval(CHECK_INTERVAL)
        .until(first::checkHealth, check -> check.status() == CURL_HTTP_ERROR);
    assertThat(Files.getAttribute(Path.of("/proc/" + first.process().pid()), "unix:uid"))
        .isEqualTo(10001);
    assertThat(first.process().info().command().orElseThrow()).endsWith("/java");
    engine.up("n2");
    engine.up("n3");
    awaitHealthy(engine);
  }

  private static void assertHostReachesOnlyPublishedPorts(Engine engine) {
    assertThat(engine.onHost("curl", "http://n1:7701/readyz").run().status())
        .isEqualTo(CURL_UNKNOWN_HOST);
    assertThat(engine.onHost("curl", "http://" + engine.address("n1") + ":7701/").run().status())
        .isEqualTo(CURL_CANNOT_CONNECT);
  }

  private static void addAndFireFromHost(Engine engine) {
    engine.onHost("tickwell", "task", "add", "orders", "--id", "by-command", "--in", "1s").output();
    List<String> ids = new ArrayList<>(addOverHttp(engine, 7711, "orders"));
    ids.add("by-command");

    assertFires(
        engine.onHost("tickwell", "work", "orders", "--ack", "--server", "127.0.0.1:7720"), ids);
  }

  /** Adds enough tasks to reach every shard. */
  private static List<String> addOverHttp(Engine engine, int port, String queue) {
    List<String> ids = IntStream.range(0, 30).mapToObj(i -> "task-" + i).toList();
    List<?> requests =
        ids.stream().map(id -> Map.of("queue", queue, "id", id, "delay", "1s")).toList();
    String answer =
        engine
            .onHost("curl", "--fail-with-body", "--header", "Content-Type: application/json")
            .and("--data", new Gson().toJson(Map.of("requests", requests)))
            .and("http://127.0.0.1:" + port + "/tickwell.v1.TimerService/BatchAddTasks")
            .output();
    assertThat(answer).contains("CREATED").doesNotContain("error");
    return ids;
  }

  private static void assertFires(Command work, List<String> ids) {
    String firings = work.and("--json", "--count", Integer.toString(ids.size())).output();
    assertThat(firings.lines())
        .map(line -> JsonParser.parseString(line).getAsJsonObject().get("id").getAsString())
        .containsExactlyInAnyOrderElementsOf(ids);
  }

  private static void replace(Engine engine, List<String> services) throws IOException {
    for (String service : services) {
      engine.container(service).stop();
      engine.remove(service);
    }
    for (String service : services) {
      engine.up(service);
    }
    awaitHealthy(engine);
  }

  private static void awaitHealthy(Engine engine) {
    for (String service : SERVICES) {
      await(service + " to be healthy")
          .pollInterval(CHECK_INTERVAL)
          .until(() -> engine.container(service).checkHealth(), check -> check.status() == 0);
    }
  }
}
