package io.tickwell.it.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.tickwell.client.CancelResult;
import io.tickwell.client.Handler;
import io.tickwell.client.Task;
import io.tickwell.client.TaskQueue;
import io.tickwell.client.Tickwell;
import io.tickwell.client.Worker;
import io.tickwell.it.fixture.Requests;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.it.process.Patience;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Adds, cancels and handlers go on while a node that leads a shard fails. */
class SdkFailoverIT {
  private static final int CALLERS = 4;
  private static final int RUNS_PER_PHASE = 200;

  @AutoClose private static TestCluster cluster;

  private final Runs runs = new Runs();
  private final Set<String> mustRun = ConcurrentHashMap.newKeySet();
  private volatile boolean calling = true;

  @BeforeAll
  static void start() {
    cluster = TestCluster.start("sdk-failover", 3);
  }

  @BeforeEach
  void heal() {
    cluster.heal();
  }

  @Test
  void theOnlyGivenAddressIsKilled() {
    rideOut("n1", cluster::kill, node -> {});
  }

  @Test
  void aLeaderIsFrozenAndComesBack() {
    rideOut("n2", cluster::freeze, cluster::thaw);
  }

  @Test
  void aLeaderWithAThousandWorkersStopsCleanly() {
    try (Tickwell tickwell = Clients.connect(cluster.addresses())) {
      TaskQueue queue = tickwell.queue(Requests.newQueue());
      List<Worker> workers = Stream.generate(() -> queue.work(runs)).limit(1000).toList();
      workers.forEach(worker -> assertThat(worker.ready()).succeedsWithin(Patience.LIMIT));

      assertThat(cluster.stop("n3")).isZero();

      queue.addAll(Lists.transform(Requests.ids("on-every-shard", 50), this::expected));
      runs.assertEachRanOnce(queue, mustRun);
    }
  }

  private void rideOut(String node, Consumer<String> fault, Consumer<String> repair) {
    ExecutorService threads = Executors.newFixedThreadPool(CALLERS);
    try (Tickwell tickwell = Clients.connect(cluster.address(node))) {
      TaskQueue queue = tickwell.queue(Requests.newQueue());
      Handler unhurried =
          firing -> {
            runs.handle(firing);
            // So that the fault finds firings waiting, running and unconfirmed.
            Thread.sleep(5);
          };
      assertThat(queue.work(unhurried).ready()).succeedsWithin(Patience.LIMIT);
      List<CompletableFuture<Void>> callers =
          Stream.generate(() -> CompletableFuture.runAsync(() -> call(queue), threads))
              .limit(CALLERS)
              .toList();

      awaitMoreRuns(callers);
      fault.accept(node);
      try {
        queue.addAll(Lists.transform(Requests.ids("on-every-shard", 50), this::expected));
        awaitMoreRuns(callers);
      } finally {
        repair.accept(node);
      }
      awaitMoreRuns(callers);
      calling = false;

      callers.forEach(CompletableFuture::join);
      runs.assertEachRanOnce(queue, mustRun);
    } finally {
      calling = false;
      threads.shutdown();
    }
  }

  /** A retry that acted twice would find its own task and fail, or its own cancel. */
  private void call(TaskQueue queue) {
    while (calling) {
      queue.addAll(Stream.generate(() -> expected(UUID.randomUUID().toString())).limit(4).toList());
      String id = queue.add(Task.withRandomId().in(Requests.FAR)).id();
      assertThat(queue.cancel(id).outcome()).isEqualTo(CancelResult.Outcome.CANCELLED);
    }
  }

  private Task expected(String id) {
    mustRun.add(id);
    return Task.withId(id).in(Duration.ofMillis(100));
  }

  private void awaitMoreRuns(List<CompletableFuture<Void>> callers) {
    int target = runs.firings().size() + RUNS_PER_PHASE;
    Patience.await("more runs")
        .failFast(() -> callers.forEach(caller -> caller.getNow(null)))
        .until(() -> runs.firings().size() >= target);
  }
}
