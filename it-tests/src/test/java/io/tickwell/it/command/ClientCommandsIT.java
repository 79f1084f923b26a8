package io.tickwell.it.command;

import static io.tickwell.it.fixture.Refusals.assertOneLine;
import static io.tickwell.it.fixture.Refusals.assertRefused;
import static io.tickwell.it.fixture.Requests.ids;
import static io.tickwell.it.fixture.Requests.later;
import static io.tickwell.it.fixture.Requests.newQueue;
import static io.tickwell.it.fixture.Requests.now;
import static io.tickwell.it.process.Command.tickwell;
import static io.tickwell.it.process.Patience.await;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Status;
import io.tickwell.bench.cluster.PortBlock;
import io.tickwell.it.fixture.Api;
import io.tickwell.it.fixture.Json;
import io.tickwell.it.fixture.Requests;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.it.process.Command;
import io.tickwell.it.process.Running;
import io.tickwell.protocol.Times;
import io.tickwell.v1.Firing;
import io.tickwell.v1.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that call a cluster. */
class ClientCommandsIT {
  private static final String ID = "order-1";

  private final TestCluster cluster = TestCluster.shared();
  private final Api api = cluster.api();
  private final String queue = newQueue();

  @Test
  void addsGetsAndCancelsATask() {
    Instant start = Instant.now();

    assertThat(client("task", "add", queue, "--id", ID, "--in", "30m", "--text", "unpaid").output())
        .contains(ID);

    Json task = Json.parse(client("task", "get", queue, ID, "--json").output());
    assertThat(task.text("task.text")).isEqualTo("unpaid");
    assertThat(Instant.parse(task.text("task.dueTime")).minus(ofMinutes(30)))
        .isBetween(start, Instant.now());
    assertThat(client("task", "cancel", queue, ID).output()).containsIgnoringCase("cancelled");
    assertThat(api.get(queue, ID).getState()).isEqualTo(Task.State.CANCELLED);
  }

  @Test
  void addsAFileAtAGivenTimeUnderAnIdOfItsOwn(@TempDir Path directory) throws IOException {
    byte[] bytes = {0, -1, '\n'};
    Path file = Files.write(directory.resolve("payload"), bytes);

    String added =
        client(
                "task",
                "add",
                queue,
                "--at",
                "2100-01-01T01:00:00+01:00",
                "--file",
                file.toString(),
                "--json")
            .output();

    Task task = api.get(queue, Json.parse(added).text("task.id"));
    assertThat(task.getData().toByteArray()).isEqualTo(bytes);
    assertThat(Times.instant(task.getDueTime())).isEqualTo("2100-01-01T00:00:00Z");
  }

  @Test
  void workPrintsOneLineForEachFiringAndStopsAtItsCount() {
    api.addAll(ids("two\nlines\033[2J", 8), id -> now(queue, id).setText(id));

    String printed = client("work", queue, "--ack", "--count", "5").output();

    assertThat(printed).hasLineCount(5).doesNotContain("\033");
    assertThat(api.take(queue, 3, Requests.FAR)).noneMatch(Firing::getRedelivered);
    assertThat(api.queue(queue).getScheduled()).isZero();
  }

  @Test
  void workGivesThePayloadToACommandAndRetriesWhenItFails(@TempDir Path directory) {
    api.add(now(queue, "$(touch injected)").setText("payload;"));
    String failOnce = "cat >>seen; test -e failed || { touch failed; exit 3; }";

    try (Running work = client("work", queue, "--exec", failOnce).in(directory).start()) {
      await("the task to be done")
          .until(() -> api.get(queue, "$(touch injected)").getState() == Task.State.DONE);
      assertThat(work.stop().output()).hasLineCount(2);
    }

    assertThat(directory.resolve("seen")).hasContent("payload;payload;");
    assertThat(directory.resolve("injected")).doesNotExist();
  }

  @Test
  void showsTheCluster() {
    assertThat(client("cluster", "status").output()).contains(cluster.addresses().split(","));
    assertThat(
            Json.parse(client("cluster", "status", "--json").output())
                .find("shards")
                .getAsJsonArray())
        .hasSize(3);
  }

  @Test
  void showsAQueue() {
    api.addAll(ids("task", 7), id -> later(queue, id));

    assertThat(client("queue", "get", queue).output()).containsPattern("(?i)scheduled\\W+7");
  }

  @Test
  void benchMeasuresAndCancelsWhatItLeftPending() {
    Command bench = client("bench", "add-bulk", "late-1k", "--count", "5000", "--duration", "1s");

    List<Json> results =
        bench.and("--warm-up", "0s", "--json").output().lines().map(Json::parse).toList();

    assertThat(results)
        .map(result -> result.text("workload"))
        .containsExactly("add-bulk", "late-1k");
    assertThat(results.get(1).find("fired").getAsLong()).isPositive();
    assertThat(results)
        .allSatisfy(result -> assertThat(api.queue(result.text("queue")).getScheduled()).isZero());
  }

  @Test
  void aRefusalGetsOneLine() {
    api.add(later(queue, ID));

    assertOneLine(1, client("task", "add", queue, "--id", ID, "--in", "1s")).contains("in use");
    assertOneLine(1, client("task", "get", queue, "unknown"));
  }

  @Test
  void anUnreachableServerGetsOneLine() throws IOException {
    try (PortBlock unused = PortBlock.reserve()) {
      assertOneLine(1, tickwell("task", "get", queue, ID, "--server", unused.address()))
          .contains(unused.address());
    }
  }

  @Test
  void wrongUsageExitsWithTwoAndAddsNothing() {
    assertOneLine(2, client("task", "add", queue, "--in", "soon")).contains("--in", "soon");
    assertOneLine(2, client("task", "add", queue, "--id", "i".repeat(257), "--in", "1s"))
        .contains("256");

    assertRefused(Status.Code.NOT_FOUND, () -> api.queue(queue));
  }

  private Command client(String... arguments) {
    return tickwell(arguments).and("--server", cluster.address("n2"));
  }
}
