package io.tickwell.it.scenarios;

import static io.tickwell.it.fixture.Refusals.assertRefused;
import static io.tickwell.it.fixture.Requests.after;
import static io.tickwell.it.fixture.Requests.ids;
import static io.tickwell.it.fixture.Requests.newQueue;
import static io.tickwell.it.fixture.Requests.now;
import static io.tickwell.it.process.Patience.await;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Timestamp;
import io.grpc.Status;
import io.tickwell.client.Tickwell;
import io.tickwell.client.WorkerOptions;
import io.tickwell.it.fixture.Api;
import io.tickwell.it.fixture.Recorder;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.it.process.Command;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.GetQueueResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** One node with a small heap and a great many tasks. */
class BacklogIT {
  private static final String NODE = "n1";

  @AutoClose
  private static final TestCluster CLUSTER =
      TestCluster.start("backlog", 1, TestCluster.SMALL_HEAP);

  private final String queue = newQueue();

  @Test
  void aCleanRestartHalfwayThroughABurstLosesNothingAndRepeatsNoConfirmedTask() {
    List<String> ids = ids("task", 100_000);
    CLUSTER.api().addAll(ids, id -> now(queue, id));
    Set<String> confirmed = ConcurrentHashMap.newKeySet();
    Set<String> repeated = ConcurrentHashMap.newKeySet();
    Semaphore allowed = new Semaphore(ids.size() / 2);

    try (Tickwell tickwell = Tickwell.connect(CLUSTER.addresses())) {
      tickwell
          .queue(queue)
          .work(
              WorkerOptions.defaults()
                  .withConcurrency(64)
                  .withAckListener(firing -> confirmed.add(firing.id())),
              firing -> {
                if (confirmed.contains(firing.id())) {
                  repeated.add(firing.id());
                }
                allowed.acquire();
              });
      try {
        await("half of the tasks").until(allowed::hasQueuedThreads);
        assertThat(CLUSTER.stop(NODE)).isZero();
      } finally {
        allowed.release(2 * ids.size());
      }
      CLUSTER.restart(NODE);
      await("every ack").until(confirmed::size, count -> count == ids.size());
    }

    assertThat(repeated).isEmpty();
    assertThat(CLUSTER.api().queue(queue))
        .extracting(GetQueueResponse::getScheduled, GetQueueResponse::getFiring)
        .containsExactly(0L, 0L);
  }

  @Test
  void malformedSchedulesLeaveNothingForARestartToTripOn() {
    List<AddTaskRequest.Builder> malformed = new ArrayList<>();
    for (long seconds : List.of(Long.MIN_VALUE, -1L, Long.MAX_VALUE)) {
      malformed.add(now(queue, "bad").setDueTime(Timestamp.newBuilder().setSeconds(seconds)));
      malformed.add(
          now(queue, "bad")
              .setDelay(com.google.protobuf.Duration.newBuilder().setSeconds(seconds)));
    }
    malformed.add(now(queue, "bad").clearSchedule());
    malformed.forEach(
        add -> assertRefused(Status.Code.INVALID_ARGUMENT, () -> CLUSTER.api().add(add)));
    CLUSTER.api().add(now(queue, "good"));

    CLUSTER.kill(NODE);
    CLUSTER.restart(NODE);

    assertRefused(Status.Code.NOT_FOUND, () -> CLUSTER.api().get(queue, "bad"));
    assertThat(CLUSTER.api().take(queue).getId()).isEqualTo("good");
  }

  @Test
  void aMillionOverdueTasksStayOnDiskAndHoldUpNeitherStatisticsNorAnotherQueue() {
    int backlog = 1_000_000;
    Api api = CLUSTER.api();
    try (Tickwell tickwell = Tickwell.connect(CLUSTER.addresses())) {
      // A queue with no worker would never be paged in.
      tickwell.queue(queue).work(firing -> Thread.sleep(100));
      Duration adding = cpuFor(() -> api.addAll(ids("task", backlog), id -> now(queue, id)));

      // Were they counted each time, a hundred readings would cost far more than the adds did.
      Duration counting =
          cpuFor(
              () -> {
                for (int reading = 0; reading < 100; reading++) {
                  assertThat(api.queue(queue).getScheduled())
                      .isBetween(backlog * 9L / 10, (long) backlog);
                }
              });
      assertThat(counting).isLessThan(adding);
      assertThat(liveHeapBytes()).isLessThan(96L * backlog);

      String other = newQueue();
      try (Recorder worker = new Recorder(CLUSTER, other)) {
        api.addAll(ids("task", 100), id -> after(other, id, ofMillis(100)));
        worker.assertFires(ids("task", 100), 0);
      }
      assertThat(api.queue(queue).getScheduled()).isGreaterThan(backlog * 9L / 10);
    }
  }

  private static Duration cpuFor(Runnable work) {
    ProcessHandle node = ProcessHandle.of(CLUSTER.pid(NODE)).orElseThrow();
    Duration before = node.info().totalCpuDuration().orElseThrow();
    work.run();
    return node.info().totalCpuDuration().orElseThrow().minus(before);
  }

  private static long liveHeapBytes() {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    String histogram =
        Command.of(jcmd.toString(), Long.toString(CLUSTER.pid(NODE)), "GC.class_histogram")
            .output()
            .strip();
    // Its last line is "Total INSTANCES BYTES".
    return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
  }
}
