package io.tickwell.it.sdk;

import static com.google.common.base.Preconditions.checkState;
import static io.tickwell.it.process.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.client.Firing;
import io.tickwell.client.Task;
import io.tickwell.client.TaskQuery;
import io.tickwell.client.TaskQueue;
import io.tickwell.client.TaskState;
import io.tickwell.client.Tickwell;
import io.tickwell.client.Worker;
import io.tickwell.client.WorkerOptions;
import io.tickwell.it.fixture.Requests;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.it.process.Patience;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Workers against three healthy nodes. */
class SdkWorkerIT {
  private static final WorkerOptions ONE = WorkerOptions.defaults().withConcurrency(1);

  @AutoClose private final Tickwell tickwell = Clients.connect(TestCluster.shared().addresses());
  private final TaskQueue queue = tickwell.queue(Requests.newQueue());
  private final Runs runs = new Runs();

  @Test
  void twoWorkersShareABurstLargerThanTheirWindows() {
    List<String> ids = Requests.ids("t", 30_000);
    queue.addAll(Runs.dueNow(ids));
    AtomicInteger confirmed = new AtomicInteger();
    WorkerOptions counting =
        WorkerOptions.defaults().withAckListener(firing -> confirmed.incrementAndGet());
    List<Worker> workers = List.of(queue.work(counting, runs), queue.work(counting, runs));

    runs.assertEachRanOnce(queue, ids);

    workers.forEach(Worker::close);
    assertThat(confirmed).hasValue(ids.size());
  }

  @Test
  void aFailedAndAnOverdueAttemptComeAgain() {
    queue.add(Task.withId("a").in(Duration.ZERO));
    queue.work(
        ONE.withTimeLimit(Duration.ofSeconds(1)),
        firing -> {
          runs.handle(firing);
          checkState(firing.attempt() != 1, "not yet");
          if (firing.attempt() == 2) {
            new CountDownLatch(1).await();
          }
        });

    await("the task to finish").until(() -> queue.get("a").orElseThrow().state() == TaskState.DONE);

    assertThat(runs.firings()).map(Firing::attempt).startsWith(1, 2, 3);
    assertThat(runs.firings()).map(Firing::redelivered).startsWith(false, true, true);
    assertThat(runs.firings()).map(Firing::firingId).containsOnly(runs.firings().get(0).firingId());
  }

  @Test
  void aFiringThatExpiresWhileItWaitsInTheWorkerIsNotStarted() {
    List<String> started = new CopyOnWriteArrayList<>();
    queue.work(
        ONE,
        firing -> {
          if (firing.id().startsWith("slow")) {
            started.add(firing.id());
            Thread.sleep(500);
          }
        });
    // Quick handlers make the worker take firings ahead.
    queue.addAll(Runs.dueNow(Requests.ids("quick", 300)));
    await("the quick ones").until(() -> queue.stats().scheduled() + queue.stats().firing() == 0);
    Instant due = Instant.now().plusMillis(200);
    queue.addAll(
        Requests.ids("slow", 9).stream()
            .map(id -> Task.withId(id).at(due).expireAfter(Duration.ofMillis(100)))
            .toList());

    await("the slow ones").until(() -> queue.stats().scheduled() + queue.stats().firing() == 0);
    assertThat(started).hasSizeLessThanOrEqualTo(1);
    assertThat(queue.list(TaskQuery.inState(TaskState.EXPIRED))).hasSize(9 - started.size());
  }

  @Test
  void aStuckWorkerKeepsOnlyTheTaskThatItIsRunning() {
    List<String> ids = Requests.ids("t", 100);
    queue.addAll(Runs.dueNow(ids));
    CountDownLatch gate = new CountDownLatch(1);
    queue.work(
        ONE,
        firing -> {
          runs.handle(firing);
          gate.await();
        });
    runs.awaitCount(1);

    queue.work(runs);
    runs.awaitCount(ids.size());

    gate.countDown();
    runs.assertEachRanOnce(queue, ids);
    assertThat(runs.firings()).noneMatch(Firing::redelivered);
  }

  @Test
  void workersThatStopThemselvesMidwayLoseAndRepeatNothing() {
    List<String> ids = Requests.ids("t", 2000);
    queue.addAll(Runs.dueNow(ids));

    for (int round = 1; round <= 4; round++) {
      AtomicInteger left = new AtomicInteger(500);
      Worker worker =
          queue.work(
              ONE,
              firing -> {
                runs.handle(firing);
                if (left.decrementAndGet() == 0) {
                  Worker.current().stop();
                }
              });
      assertThat(worker.stopped()).succeedsWithin(Patience.LIMIT);
      assertThat(runs.firings()).hasSize(500 * round);
    }

    runs.assertEachRanOnce(queue, ids);
    assertThat(runs.firings()).noneMatch(Firing::redelivered);
  }
}
