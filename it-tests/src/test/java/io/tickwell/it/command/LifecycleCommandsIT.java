package io.tickwell.it.command;

import static io.tickwell.it.fixture.Refusals.assertOneLine;
import static io.tickwell.it.fixture.Refusals.assertRefused;
import static io.tickwell.it.fixture.Requests.ids;
import static io.tickwell.it.fixture.Requests.later;
import static io.tickwell.it.fixture.Requests.newQueue;
import static io.tickwell.it.fixture.Requests.now;
import static io.tickwell.it.process.Command.tickwell;
import static io.tickwell.it.process.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Status;
import io.tickwell.bench.cluster.PortBlock;
import io.tickwell.it.fixture.Api;
import io.tickwell.it.fixture.Json;
import io.tickwell.it.fixture.Requests;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.it.process.Checkout;
import io.tickwell.it.process.Command;
import io.tickwell.it.process.Finished;
import io.tickwell.it.process.Needs;
import io.tickwell.it.process.Running;
import io.tickwell.protocol.Times;
import io.tickwell.v1.FailRequest;
import io.tickwell.v1.QueueSettings;
import io.tickwell.v1.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that change tasks and queues after an add. */
class LifecycleCommandsIT {
  private final TestCluster cluster = TestCluster.shared();
  private final Api api = cluster.api();
  private final String queue = newQueue();

  @Test
  void addsASeriesAndMovesItPastAnUnknownId() {
    Command add = client("task", "add", queue, "--id=a", "--cron=0 10 * * *", "--zone=Asia/Tokyo");

    assertThat(add.and("--start=2100-01-01", "--missed=skip", "--expire-after=5m").output())
        .contains("CREATED a due 2100-01-01T01:00:00Z", "in Asia/Tokyo");
    Finished moved = client("task", "reschedule", queue, "b", "a", "--at=2100-01-01T02:00Z").run();

    assertThat(moved.status()).isEqualTo(1);
    assertThat(moved.err()).contains("no task \"b\"");
    Task task = api.get(queue, "a");
    assertThat(Times.instant(task.getDueTime())).isEqualTo("2100-01-01T02:00:00Z");
    assertThat(task.getMissed().name()).isEqualTo("SKIP");
    assertThat(task.getExpireAfter().getSeconds()).isEqualTo(300);
  }

  @Test
  void listsEveryPageOrStopsAtALimit() {
    api.addAll(ids("two\nlines\033[2J", 1200), id -> later(queue, id));

    assertThat(client("task", "list", queue).output())
        .startsWith("ID ")
        .hasLineCount(1201)
        .doesNotContain("\033");
    assertThat(client("task", "list", queue, "--limit=1100", "--json").output().lines())
        .flatMap(page -> Json.parse(page).find("tasks").getAsJsonArray().asList())
        .hasSize(1100);
  }

  @Test
  void aCommandGivesUpAndItsTaskIsRetried() {
    api.add(now(queue, "a"));

    client("work", queue, "--exec=exit 65", "--count=1").output();

    assertThat(client("task", "list", queue, "--state=dead").output())
        .containsPattern("\na +DEAD .*gave up with status 65");
    assertThat(client("task", "retry", queue, "a").output()).isEqualTo("RETRIED a\n");
    assertThat(api.take(queue).getId()).isEqualTo("a");
  }

  @Test
  void deadTasksAreCancelledRetriedAndPurged() {
    api.addAll(ids("t", 3), id -> now(queue, id));
    giveUp(3);

    assertThat(client("task", "cancel", queue, "t-0", "--dead").output()).contains("CANCELLED");
    assertThat(client("task", "retry", queue, "--all").output()).contains("2 dead tasks");
    giveUp(1);
    assertThat(client("queue", "purge", queue, "--dead", "--yes").output())
        .contains("1 dead task removed");
    assertThat(api.queue(queue).getScheduled()).isEqualTo(1);
  }

  @Test
  void aTaskSaysThatItWaitsForAPauseToEnd() {
    client("queue", "pause", queue).output();
    api.add(now(queue, "a"));

    assertThat(client("task", "get", queue, "a").output())
        .containsPattern("waits for +the queue to be resumed");
    assertThat(client("queue", "list").output()).containsPattern(queue + " +1 +0 +0 .*paused");
    client("queue", "resume", queue).output();
    assertThat(api.take(queue).getId()).isEqualTo("a");
  }

  @Test
  void setsAndResetsSettings() {
    client("queue", "set", queue, "--rate=0.5", "--max-in-flight=2", "--max-pending=3")
        .and("--max-attempts=4", "--min-backoff=5s", "--max-backoff=6s", "--retention=7s")
        .output();
    QueueSettings.Builder expected =
        QueueSettings.newBuilder()
            .setRate(0.5)
            .setMaxInFlight(2)
            .setMaxPending(3)
            .setMaxAttempts(4);
    expected.getMinBackoffBuilder().setSeconds(5);
    expected.getMaxBackoffBuilder().setSeconds(6);
    expected.getRetentionBuilder().setSeconds(7);
    assertThat(api.queue(queue).getSettings()).isEqualTo(expected.build());

    assertThat(client("queue", "set", queue, "--reset=rate,max-attempts").output())
        .containsPattern("rate +no limit")
        .containsPattern("max attempts +90")
        .containsPattern("max pending +3");
  }

  @Test
  void setsAWebhookWithoutShowingItsSecrets(@TempDir Path directory) throws IOException {
    String key = "c2VjcmV0".repeat(4);
    Path file = Files.writeString(directory.resolve("secret"), "whsec_" + key + "AAAA\n");
    try (PortBlock at = PortBlock.reserve();
        PortBlock hook = PortBlock.reserve();
        Running node =
            tickwell("serve", "--listen", at.address(), "--webhook-allow", hook.address())
                .in(directory)
                .start()) {
      await("the ready line").until(() -> !node.out().isEmpty());
      Supplier<Command> set = () -> tickwell("queue", "set", queue, "--server", at.address());
      String url = "http://" + hook.address() + "/hook";

      assertOneLine(2, set.get().and("--webhook", url, "--webhook-secret", key))
          .contains("secret")
          .doesNotContain(key);
      assertThat(
              set.get()
                  .and("--webhook", url, "--webhook-timeout=2s", "--json")
                  .and("--webhook-secret-file", file.toString(), "--webhook-secret-env=OLD")
                  .with(Map.of("OLD", "whsec_" + key))
                  .output())
          .contains(url, "\"timeout\":\"2s\"")
          .doesNotContain(key);
      assertThat(set.get().and("--reset=webhook-timeout").output())
          .contains(url)
          .containsPattern("webhook timeout +15s");
      assertThat(set.get().and("--no-webhook").output()).doesNotContain("webhook");
    }
  }

  @Test
  void deleteAsksOnATerminalAndRefusesElsewhere() {
    api.add(later(queue, "a"));

    assertOneLine(2, client("queue", "delete", queue)).contains("--yes");
    assertThat(deleteOnATerminal("").status()).isEqualTo(1);
    assertThat(api.queue(queue).getScheduled()).isEqualTo(1);

    assertThat(deleteOnATerminal("y").output()).contains("and 1 task? [y/N]");
    assertRefused(Status.Code.NOT_FOUND, () -> api.queue(queue));
  }

  private Finished deleteOnATerminal(String answer) {
    String delete = "\"$LAUNCHER\" queue delete " + queue;
    return Command.of("sh", "-c", "echo \"$1\" | \"$0\" -qec \"$2\" /dev/null")
        .and(Needs.program("script"), answer, delete)
        .with(
            Map.of(
                "LAUNCHER", Checkout.launcher().toString(), "TICKWELL_SERVER", cluster.addresses()))
        .run();
  }

  private void giveUp(int count) {
    FailRequest.Builder request = FailRequest.newBuilder().setGiveUp(true);
    api.take(queue, count, Requests.FAR).forEach(firing -> request.addTokens(firing.getToken()));
    assertThat(api.timers().fail(request.build()).getStaleTokensList()).isEmpty();
  }

  private Command client(String... arguments) {
    return tickwell(arguments).and("--server", cluster.address("n2"));
  }
}
