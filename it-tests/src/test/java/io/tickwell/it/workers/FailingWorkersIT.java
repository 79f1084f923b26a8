package io.tickwell.it.workers;

import static io.tickwell.it.fixture.Requests.ids;
import static io.tickwell.it.fixture.Requests.newQueue;
import static io.tickwell.it.fixture.Requests.now;
import static io.tickwell.it.process.Patience.await;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;
import io.tickwell.client.Tickwell;
import io.tickwell.client.WorkerOptions;
import io.tickwell.it.fixture.Api;
import io.tickwell.it.fixture.Recorder;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.it.process.Command;
import io.tickwell.it.process.Patience;
import io.tickwell.it.process.Running;
import io.tickwell.it.scenarios.SideBySide;
import io.tickwell.v1.Firing;
import io.tickwell.v1.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Workers that go wrong. Each case waits out a session timeout, so they run side by side. */
class FailingWorkersIT {
  private static final String ID = "order-1";
  private static final Duration SESSION_TIMEOUT = ofSeconds(10);

  private final TestCluster cluster = TestCluster.sharedSingle();
  private final Api api = cluster.api();

  @TempDir private static Path files;

  @TestFactory
  List<DynamicTest> workers() {
    return new SideBySide()
        .run("dies", this::aKilledWorkersTasksComeAgainUnlessThatWasTheLastAttempt)
        .run("hangs", this::aHungHandlerKeepsItsTaskUntilItsTimeLimit)
        .run("stops reading", this::aWorkerThatStopsReadingHoldsLittleAndLosesThatOnceSilent)
        .run("returns", this::aDroppedWorkerThatReturnsCannotFinishAnothersAttemptAndWorksOn)
        .tests();
  }

  private void aKilledWorkersTasksComeAgainUnlessThatWasTheLastAttempt() {
    String queue = newQueue();
    api.add(now(queue, "last chance").setText("kept"));
    int allowed = api.queue(queue).getSettings().getMaxAttempts();
    for (int attempt = 1; attempt < allowed; attempt++) {
      api.fail(api.take(queue), "an earlier failure", Duration.ZERO);
    }
    api.add(now(queue, ID));
    try (Running worker =
        work(queue, "echo \"began $TICKWELL_TASK_ID\"; sleep 600").and("--concurrency=2").start()) {
      await("both handlers")
          .untilAsserted(
              () -> assertThat(worker.out()).contains("began last chance", "began " + ID));
    }

    assertIsTheSecondAttempt(api.take(queue));
    Task dead = awaitState(queue, "last chance", Task.State.DEAD);
    assertThat(dead.getLastError()).contains("worker stopped responding");
    assertThat(dead.getText()).isEqualTo("kept");
  }

  private void aHungHandlerKeepsItsTaskUntilItsTimeLimit() {
    String queue = newQueue();
    Duration limit = SESSION_TIMEOUT.plusSeconds(2);
    CountDownLatch over = new CountDownLatch(1);
    Queue<Firing> runs = new ConcurrentLinkedQueue<>();
    Stopwatch sinceAdd = Stopwatch.createStarted();
    api.add(now(queue, ID));
    try (Tickwell tickwell = Tickwell.connect(cluster.addresses())) {
      tickwell
          .queue(queue)
          .work(
              WorkerOptions.defaults().withTimeLimit(limit),
              firing -> {
                runs.add(firing.proto());
                if (firing.attempt() == 1) {
                  Uninterruptibles.awaitUninterruptibly(over, Patience.LIMIT);
                }
              });
      awaitState(queue, ID, Task.State.DONE);
      over.countDown();
    }

    assertThat(sinceAdd.elapsed()).isGreaterThan(limit);
    assertThat(runs).hasSize(2).last().satisfies(FailingWorkersIT::assertIsTheSecondAttempt);
  }

  private void aWorkerThatStopsReadingHoldsLittleAndLosesThatOnceSilent() {
    String queue = newQueue();
    List<String> ids = ids("task", 1000);
    ByteString payload = ByteString.copyFrom(new byte[32 * 1024]);
    try (DeafWorker deaf = new DeafWorker(cluster.addresses(), queue)) {
      api.addAll(ids.subList(0, 100), id -> now(queue, id).setData(payload));
      await("the deaf worker to be sent some").until(() -> api.queue(queue).getFiring() > 0);
      Lists.partition(ids.subList(100, ids.size()), 100)
          .forEach(part -> api.addAll(part, id -> now(queue, id).setData(payload)));

      try (Recorder healthy = new Recorder(cluster, queue)) {
        await("most to go elsewhere").until(healthy::count, count -> count > ids.size() / 2);
        deaf.fallSilent();
        healthy.assertFires(ids, 0);
      }
    }
  }

  private void aDroppedWorkerThatReturnsCannotFinishAnothersAttemptAndWorksOn() throws IOException {
    String queue = newQueue();
    Path gate = files.resolve("gate");
    api.add(now(queue, ID));
    Command command =
        work(queue, "echo \"began $TICKWELL_TASK_ID\"; until [ -e \"$GATE\" ]; do sleep 0.2; done");
    try (Running worker = command.with(Map.of("GATE", gate.toString())).start()) {
      await("the handler").until(() -> worker.out().contains("began"));
      signal("STOP", worker);
      Firing second = api.take(queue);
      assertIsTheSecondAttempt(second);

      Files.createFile(gate);
      signal("CONT", worker);
      // With one handler at a time, its late ack goes before this task's.
      api.add(now(queue, "next"));
      awaitState(queue, "next", Task.State.DONE);

      assertThat(api.get(queue, ID).getState()).isEqualTo(Task.State.FIRING);
      assertThat(api.ack(second)).isEmpty();
      assertThat(worker.stop().output())
          .containsOnlyOnce("began " + ID)
          .containsOnlyOnce("began next");
    }
  }

  private Command work(String queue, String script) {
    return Command.tickwell("work", queue, "--server", cluster.addresses(), "--exec", script);
  }

  private Task awaitState(String queue, String id, Task.State state) {
    return await(id + " to be " + state)
        .pollInterval(ofMillis(200))
        .until(() -> api.get(queue, id), task -> task.getState() == state);
  }

  private static void assertIsTheSecondAttempt(Firing firing) {
    assertThat(firing)
        .extracting(Firing::getId, Firing::getAttempt, Firing::getRedelivered)
        .containsExactly(ID, 2, true);
  }

  private static void signal(String name, Running worker) {
    Command.of("sh", "-c", "kill -s " + name + " " + worker.handle().pid()).output();
  }
}
