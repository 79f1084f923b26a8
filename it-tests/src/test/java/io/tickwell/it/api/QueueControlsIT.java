package io.tickwell.it.api;

import static io.tickwell.it.fixture.Refusals.assertRefused;
import static io.tickwell.it.fixture.Requests.at;
import static io.tickwell.it.fixture.Requests.ids;
import static io.tickwell.it.fixture.Requests.later;
import static io.tickwell.it.fixture.Requests.now;
import static io.tickwell.it.process.Patience.await;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import io.grpc.Status;
import io.tickwell.it.fixture.Requests;
import io.tickwell.protocol.Times;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.BatchAddTasksRequest;
import io.tickwell.v1.CancelTaskResponse;
import io.tickwell.v1.DeleteQueueRequest;
import io.tickwell.v1.Error;
import io.tickwell.v1.Firing;
import io.tickwell.v1.GetQueueResponse;
import io.tickwell.v1.ListQueuesRequest;
import io.tickwell.v1.ListQueuesResponse;
import io.tickwell.v1.ListTasksRequest;
import io.tickwell.v1.PurgeQueueRequest;
import io.tickwell.v1.QueueSettings;
import io.tickwell.v1.RetryDeadTasksRequest;
import io.tickwell.v1.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class QueueControlsIT extends OnEachTopology {
  @Test
  void aQueueCanBePausedBeforeItsFirstUse() {
    assertThat(api.set(queue, QueueSettings.newBuilder().setPaused(true)).getPaused()).isTrue();
    api.addAll(ids("t", 20), id -> now(queue, id));
    assertNothingFires();
    api.set(queue, QueueSettings.newBuilder(), "paused");
    assertThat(api.take(queue, 20, Requests.FAR)).allMatch(firing -> firing.getAttempt() == 1);
  }

  @Test
  void anInvalidSettingChangesNothing() {
    assertRefused(
            Status.Code.INVALID_ARGUMENT,
            () -> api.set(queue, QueueSettings.newBuilder().setPaused(true).setRate(-1)))
        .contains("rate");
    assertRefused(Status.Code.NOT_FOUND, () -> api.queue(queue));
  }

  @Test
  void theRateHoldsForTheWholeCluster() {
    api.set(queue, QueueSettings.newBuilder().setRate(100).setPaused(true));
    api.addAll(ids("t", 70), id -> now(queue, id));
    Stopwatch stopwatch = Stopwatch.createStarted();
    api.set(queue, QueueSettings.newBuilder(), "paused");
    api.take(queue, 70, Requests.FAR);
    assertThat(stopwatch.elapsed()).isGreaterThan(ofMillis(600));
  }

  @Test
  void oneFiringInFlightMovesBetweenTheShards() {
    api.set(queue, QueueSettings.newBuilder().setMaxInFlight(1));
    api.addAll(ids("t", 9), id -> now(queue, id));
    for (int i = 0; i < 9; i++) {
      Firing firing = api.take(queue);
      assertThat(api.pull(queue, 9, Duration.ZERO)).isEmpty();
      api.ack(firing);
    }
  }

  @Test
  void theCapOnPendingTasksIsExact() {
    api.set(queue, QueueSettings.newBuilder().setMaxPending(10));
    BatchAddTasksRequest.Builder batch = BatchAddTasksRequest.newBuilder();
    ids("t", 30).forEach(id -> batch.addRequests(later(queue, id)));
    assertThat(api.timers().batchAddTasks(batch.build()).getResultsList())
        .filteredOn(result -> result.getError().getCode() == Error.Code.RESOURCE_EXHAUSTED)
        .hasSize(20);
    assertRefused(Status.Code.RESOURCE_EXHAUSTED, () -> api.add(later(queue, ID)))
        .contains("max_pending");

    List<Task> pending = api.list(queue, Task.State.SCHEDULED, 100);
    api.add(later(queue, pending.get(0).getId()).setIfExists(AddTaskRequest.IfExists.REPLACE));
    api.cancel(queue, pending.get(0).getId());
    api.add(later(queue, ID));
    assertThat(api.queue(queue).getScheduled()).isEqualTo(10);
  }

  @Test
  void tasksThatNeedNoRoomTakeNoneFromThoseThatDo() {
    api.set(queue, QueueSettings.newBuilder().setMaxPending(300));
    api.addAll(ids("old", 290), id -> later(queue, id));
    BatchAddTasksRequest.Builder batch = BatchAddTasksRequest.newBuilder();
    Iterables.concat(ids("new", 10), ids("old", 290))
        .forEach(
            id -> batch.addRequests(later(queue, id).setIfExists(AddTaskRequest.IfExists.EXTEND)));
    assertThat(api.timers().batchAddTasks(batch.build()).getResultsList())
        .noneMatch(result -> result.hasError());
  }

  @Test
  void retentionSaysHowLongAnIdStaysTaken() {
    api.set(queue, QueueSettings.newBuilder().setRetention(Times.toProto(ofMillis(100))));
    api.ack(fire());
    await("the id to be free").ignoreExceptions().until(() -> api.add(later(queue, ID)).hasTask());
  }

  @Test
  void aPurgeRemovesOlderTasksOnceAndADeleteForgetsAll() {
    api.ack(fire());
    api.addAll(ids("t", 300), id -> now(queue, id));
    List<Firing> out = api.take(queue, 2, Requests.FAR);
    api.giveUp(out.subList(0, 1), "dead");
    PurgeQueueRequest purge =
        PurgeQueueRequest.newBuilder().setQueue(queue).setRequestId("once").build();
    assertThat(api.admin().purgeQueue(purge).getRemoved()).isEqualTo(300);
    assertThat(api.cancel(queue, out.get(1).getId()).getOutcome())
        .isEqualTo(CancelTaskResponse.Outcome.ALREADY_FIRING);
    assertNothingFires();

    api.add(later(queue, "t-1"));
    assertThat(api.admin().purgeQueue(purge).getRemoved()).isEqualTo(300);
    assertCounts(1, 0, 0);
    assertThat(state()).isEqualTo(Task.State.DONE);

    api.set(queue, QueueSettings.newBuilder().setPaused(true));
    DeleteQueueRequest delete = DeleteQueueRequest.newBuilder().setQueue(queue).build();
    assertThat(api.admin().deleteQueue(delete).getRemoved()).isEqualTo(1);
    assertRefused(Status.Code.NOT_FOUND, () -> api.queue(queue));
    assertRefused(Status.Code.NOT_FOUND, () -> api.admin().deleteQueue(delete));
    assertThat(fire().getId()).isEqualTo(ID);
  }

  @Test
  void deadTasksAreRetriedOrPurgedTogether() {
    api.addAll(ids("t", 300), id -> now(queue, id));
    api.giveUp(api.take(queue, 300, Requests.FAR), "dead");
    assertThat(
            api.admin()
                .retryDeadTasks(RetryDeadTasksRequest.newBuilder().setQueue(queue).build())
                .getRetried())
        .isEqualTo(300);
    api.giveUp(api.take(queue, 200, Requests.FAR), "dead again");
    assertCounts(100, 0, 200);
    assertThat(
            api.admin()
                .purgeQueue(
                    PurgeQueueRequest.newBuilder().setQueue(queue).setDeadOnly(true).build())
                .getRemoved())
        .isEqualTo(200);
    assertCounts(100, 0, 0);
  }

  @Test
  void tasksAreListedByDueTimeWhateverHasBecomeOfThem() {
    Instant start = Instant.now().minusSeconds(1000);
    List<String> ids = ids("t", 700);
    api.addAll(ids, id -> at(queue, id, start.plusSeconds(ids.indexOf(id) / 2)));
    List<Firing> out = api.take(queue, 50, Requests.FAR);
    out.subList(0, 10).forEach(firing -> api.fail(firing, "later", Requests.FAR));
    api.ack(out.subList(10, 20));
    api.giveUp(out.subList(20, 25), "dead");
    api.cancel(queue, out.get(25).getId());

    assertCounts(660, 25, 5);
    assertThat(api.list(queue, Task.State.DONE, 3)).hasSize(10);
    List<Task> unfinished = api.list(queue, Task.State.STATE_UNSPECIFIED, 300);
    assertThat(unfinished).hasSize(685).map(task -> Times.millis(task.getDueTime())).isSorted();
    assertThat(api.list(queue, Task.State.STATE_UNSPECIFIED, 33)).isEqualTo(unfinished);
    assertRefused(
            Status.Code.INVALID_ARGUMENT,
            () ->
                api.timers()
                    .listTasks(
                        ListTasksRequest.newBuilder().setQueue(queue).setPageToken("x").build()))
        .contains("page_token");
  }

  @Test
  void aPageOfLargeTasksFitsInAMessage() {
    for (String id : ids("t", 30)) {
      api.add(later(queue, id).setText("x".repeat(250_000)));
    }
    assertThat(api.list(queue, Task.State.SCHEDULED, 100)).hasSize(30);
  }

  @Test
  void queuesAreListedByName() {
    api.add(later(queue, ID));
    api.set(queue + "-set", QueueSettings.newBuilder().setRate(2));
    List<GetQueueResponse> queues = new ArrayList<>();
    ListQueuesRequest.Builder request = ListQueuesRequest.newBuilder().setPageSize(20);
    do {
      ListQueuesResponse page = api.admin().listQueues(request.build());
      queues.addAll(page.getQueuesList());
      request.setPageToken(page.getNextPageToken());
    } while (!request.getPageToken().isEmpty());
    assertThat(queues)
        .contains(api.queue(queue), api.queue(queue + "-set"))
        .map(GetQueueResponse::getQueue)
        .isSorted()
        .doesNotHaveDuplicates();
  }

  private void assertCounts(int scheduled, int firing, int dead) {
    assertThat(api.queue(queue))
        .extracting(
            GetQueueResponse::getScheduled, GetQueueResponse::getFiring, GetQueueResponse::getDead)
        .containsExactly((long) scheduled, (long) firing, (long) dead);
    assertThat(api.list(queue, Task.State.SCHEDULED, 100)).hasSize(scheduled);
    assertThat(api.list(queue, Task.State.FIRING, 7)).hasSize(firing);
    assertThat(api.list(queue, Task.State.DEAD, 100)).hasSize(dead);
  }
}
