package io.tickwell.it.sdk;

import static io.tickwell.it.fixture.Requests.FAR;
import static io.tickwell.it.sdk.Clients.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.grpc.Status;
import io.tickwell.client.AddResult;
import io.tickwell.client.CancelResult;
import io.tickwell.client.Firing;
import io.tickwell.client.IfExists;
import io.tickwell.client.Task;
import io.tickwell.client.TaskInfo;
import io.tickwell.client.TaskQueue;
import io.tickwell.client.TaskState;
import io.tickwell.client.Tickwell;
import io.tickwell.it.fixture.Requests;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.protocol.Limits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The SDK's calls against three nodes, found from one address. */
class SdkCallsIT {
  @AutoClose private final Tickwell tickwell = Clients.connect(TestCluster.shared().address("n2"));

  private final TaskQueue queue = tickwell.queue(Requests.newQueue());

  @Test
  void addsReadsAndCancels() {
    AddResult added = queue.add(Task.withId("é/1").in(FAR).text("payload").header("k", "v"));

    TaskInfo task = queue.get("é/1").orElseThrow();
    assertThat(task.state()).isEqualTo(TaskState.SCHEDULED);
    assertThat(task.dueTime()).isEqualTo(added.dueTime());
    assertThat(task.text()).isEqualTo("payload");
    assertThat(task.headers()).isEqualTo(Map.of("k", "v"));
    assertThat(refusal(() -> queue.add(later("é/1")))).isEqualTo(Status.Code.ALREADY_EXISTS);
    assertThat(refusal(() -> queue.cancel("é/1", added.generation() + 1)))
        .isEqualTo(Status.Code.FAILED_PRECONDITION);
    assertThat(queue.cancel("é/1", added.generation()).cancelled()).isTrue();
    assertThat(queue.get("unknown")).isEmpty();
    assertThat(queue.cancel("unknown").outcome()).isEqualTo(CancelResult.Outcome.NOT_FOUND);
  }

  @Test
  void anApplicationsOwnRequestIdGetsTheFirstAnswer() {
    Task task = later("a").requestId("mine");
    AddResult first = queue.add(task);
    queue.cancel("a");

    assertThat(queue.add(task)).isEqualTo(first);
    assertThat(queue.get("a").orElseThrow().state()).isEqualTo(TaskState.CANCELLED);
  }

  @Test
  void callsOnOneTaskKeepTheirOrderWithoutWaiting() {
    List<CompletableFuture<String>> lives = new ArrayList<>();
    for (String id : Requests.ids("t", 300)) {
      List<CompletableFuture<?>> steps =
          List.of(
              queue.addAsync(later(id)).thenApply(AddResult::outcome),
              queue.addAsync(later(id).ifExists(IfExists.KEEP)).thenApply(AddResult::outcome),
              queue.cancelAsync(id).thenApply(CancelResult::outcome),
              queue.addAsync(later(id).text("again")).thenApply(AddResult::outcome),
              queue.getAsync(id).thenApply(task -> task.orElseThrow().text()));
      lives.add(
          CompletableFuture.allOf(steps.toArray(CompletableFuture<?>[]::new))
              .thenApply(done -> Lists.transform(steps, CompletableFuture::join).toString()));
    }

    assertThat(lives)
        .map(CompletableFuture::join)
        .containsOnly("[CREATED, KEPT, CANCELLED, CREATED, again]");
  }

  @Test
  void listsBeyondTheBatchLimitsAreSplit() {
    assertThat(queue.stats().scheduled()).isZero();
    List<String> ids = Requests.ids("t", 25_000);
    List<Task> tasks = new ArrayList<>(Lists.transform(ids, SdkCallsIT::later));
    for (int i = 0; i < 20; i++) {
      tasks.set(i, tasks.get(i).data(new byte[Limits.PAYLOAD_BYTES]));
    }

    assertThat(queue.addAll(tasks)).map(AddResult::id).isEqualTo(ids);
    assertThat(queue.stats().scheduled()).isEqualTo(ids.size());
    assertThat(queue.cancelAll(ids)).hasSameSizeAs(ids).allMatch(CancelResult::cancelled);
  }

  @Test
  void pullsExtendsFailsAndAcks() {
    queue.add(Task.withId("a").in(Duration.ZERO));
    List<Firing> first = queue.pull(10, Limits.LONGEST_WAIT, FAR);
    assertThat(queue.extend(first, FAR)).isEmpty();
    assertThat(queue.fail(first, "not yet", Duration.ZERO)).isEmpty();

    List<Firing> second = queue.pull(10, Limits.LONGEST_WAIT, FAR);

    assertThat(second).map(Firing::attempt).containsExactly(2);
    assertThat(queue.ack(first)).isEqualTo(first);
    assertThat(queue.ack(second)).isEmpty();
    assertThat(queue.get("a").orElseThrow().state()).isEqualTo(TaskState.DONE);
  }

  private static Task later(String id) {
    return Task.withId(id).in(FAR);
  }
}
