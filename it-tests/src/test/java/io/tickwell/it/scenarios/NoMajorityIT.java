package io.tickwell.it.scenarios;

import static io.tickwell.it.fixture.Requests.after;
import static io.tickwell.it.fixture.Requests.ids;
import static io.tickwell.it.fixture.Requests.later;
import static io.tickwell.it.fixture.Requests.newQueue;
import static io.tickwell.it.process.Patience.await;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.grpc.Status;
import io.tickwell.client.ClientOptions;
import io.tickwell.client.Task;
import io.tickwell.client.TaskQueue;
import io.tickwell.client.Tickwell;
import io.tickwell.client.TickwellException;
import io.tickwell.it.fixture.Recorder;
import io.tickwell.it.fixture.Requests;
import io.tickwell.it.fixture.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Two nodes of three fall silent, with their connections left open. */
class NoMajorityIT {
  private static final Duration DEADLINE = ofSeconds(2);

  /** Allows for a busy machine, and is still well short of the default deadline. */
  private static final Duration GIVING_UP = DEADLINE.plusSeconds(15);

  @AutoClose private final TestCluster cluster = TestCluster.start("no-majority", 3);

  @AutoClose("shutdownNow")
  private final ExecutorService callers = Executors.newCachedThreadPool();

  private final String name = newQueue();

  @Test
  void callsFailWithinTheirDeadlineAndEverythingResumes() {
    List<String> ids = ids("task", 60);
    cluster.api().add(later(name, "far"));
    try (Tickwell tickwell =
            Tickwell.connect(cluster.addresses(), ClientOptions.defaults().withDeadline(DEADLINE));
        Recorder worker = new Recorder(cluster, name)) {
      TaskQueue queue = tickwell.queue(name);
      await("the client to connect")
          .ignoreException(TickwellException.class)
          .until(() -> queue.get("far").isPresent());
      cluster.api().addAll(ids, id -> after(name, id, ofSeconds(1)));
      Task add = Task.withId("unsure").in(Requests.FAR).requestId("once");

      cluster.others("n1").forEach(cluster::freeze);
      Stream.<Runnable>of(
              () -> queue.add(add),
              () -> queue.cancel("unknown"),
              () -> queue.get("far"),
              queue::stats)
          .map(
              call ->
                  CompletableFuture.supplyAsync(
                      () -> catchThrowableOfType(TickwellException.class, call::run), callers))
          .toList()
          .forEach(
              failure ->
                  assertThat(failure)
                      .succeedsWithin(GIVING_UP)
                      .satisfies(NoMajorityIT::assertClear));
      cluster.others("n1").forEach(cluster::thaw);

      await("the same client to add")
          .ignoreException(TickwellException.class)
          .until(() -> queue.add(add) != null);
      worker.assertFires(ids, 2);
    }
  }

  private static void assertClear(TickwellException failure) {
    assertThat(failure).as("a failure").isNotNull();
    assertThat(failure.code()).isIn(Status.Code.UNAVAILABLE, Status.Code.DEADLINE_EXCEEDED);
    assertThat(failure.getMessage()).hasLineCount(1).doesNotContain("Exception");
  }
}
