package io.tickwell.it.sdk;

import static io.tickwell.it.fixture.Requests.FAR;
import static io.tickwell.it.fixture.Requests.ids;
import static io.tickwell.it.process.Patience.await;
import static io.tickwell.it.sdk.Clients.refusal;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.grpc.Status.Code;
import io.tickwell.client.CancelResult;
import io.tickwell.client.Due;
import io.tickwell.client.Missed;
import io.tickwell.client.Page;
import io.tickwell.client.QueueInfo;
import io.tickwell.client.QueueSettings;
import io.tickwell.client.QueueUpdate;
import io.tickwell.client.Task;
import io.tickwell.client.TaskInfo;
import io.tickwell.client.TaskQuery;
import io.tickwell.client.TaskQueue;
import io.tickwell.client.TaskState;
import io.tickwell.client.Tickwell;
import io.tickwell.it.fixture.Requests;
import io.tickwell.it.fixture.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The SDK's calls that change tasks and queues after an add. */
class SdkLifecycleIT {
  private static final Instant FUTURE = Instant.parse("2100-01-01T00:00:00Z");

  @AutoClose private final Tickwell tickwell = Clients.connect(TestCluster.shared().address("n2"));

  private final TaskQueue queue = tickwell.queue(Requests.newQueue());

  @Test
  void aSeriesReadsBackAsItWasGiven() {
    ZoneId tokyo = ZoneId.of("Asia/Tokyo");
    Instant end = FUTURE.plus(Duration.ofDays(9));
    queue.add(Task.withId("cron").cron("0 10 * * *").zone(tokyo).start(FUTURE).end(end));
    queue.add(Task.withId("every").every(FAR).missed(Missed.SKIP).expireAfter(ofMinutes(5)));

    TaskInfo cron = queue.get("cron").orElseThrow();
    assertThat(cron.dueTime()).isEqualTo("2100-01-01T01:00:00Z");
    assertThat(cron.cron()).contains("0 10 * * *");
    assertThat(cron.zone()).contains(tokyo);
    assertThat(cron.start()).contains(FUTURE);
    assertThat(cron.end()).contains(end);
    assertThat(cron.interval()).isEmpty();
    TaskInfo every = queue.get("every").orElseThrow();
    assertThat(every.interval()).contains(FAR);
    assertThat(every.missed()).contains(Missed.SKIP);
    assertThat(every.expireAfter()).contains(ofMinutes(5));
    assertThat(every.zone()).isEmpty();
    assertThat(refusal(() -> queue.add(later("zone").zone(tokyo))))
        .isEqualTo(Code.INVALID_ARGUMENT);
  }

  @Test
  void reschedulesKeepTheirPlaceAmongATasksCalls() {
    List<CompletableFuture<Instant>> reads = new ArrayList<>();
    for (String id : ids("t", 100)) {
      queue.addAsync(later(id));
      queue.rescheduleAsync(id, Due.in(FAR));
      queue.rescheduleAsync(id, Due.at(FUTURE));
      reads.add(queue.getAsync(id).thenApply(task -> task.orElseThrow().dueTime()));
      queue.cancelAsync(id);
    }

    assertThat(reads).map(CompletableFuture::join).containsOnly(FUTURE);
  }

  @Test
  void aRescheduleCanNameAGeneration() {
    long generation = queue.add(later("a")).generation();

    assertThat(refusal(() -> queue.reschedule("a", Due.at(FUTURE), generation + 1)))
        .isEqualTo(Code.FAILED_PRECONDITION);
    assertThat(queue.reschedule("a", Due.at(FUTURE), generation).dueTime()).isEqualTo(FUTURE);
    assertThat(refusal(() -> queue.reschedule("b", Due.in(FAR)))).isEqualTo(Code.NOT_FOUND);
  }

  @Test
  void deadTasksAreListedRetriedAndDiscarded() {
    queue.addAll(Runs.dueNow(ids("t", 5)));
    giveUp(5);
    assertThat(queue.list(TaskQuery.inState(TaskState.DEAD)))
        .hasSize(5)
        .allMatch(task -> task.lastError().equals("hopeless"));

    assertThat(queue.cancel("t-0").outcome()).isEqualTo(CancelResult.Outcome.ALREADY_FINISHED);
    assertThat(queue.discard("t-0").cancelled()).isTrue();
    long generation = queue.get("t-1").orElseThrow().generation();
    assertThat(refusal(() -> queue.retry("t-1", generation + 1)))
        .isEqualTo(Code.FAILED_PRECONDITION);
    assertThat(queue.retry("t-1", generation).state()).isEqualTo(TaskState.SCHEDULED);
    assertThat(queue.retryDead()).isEqualTo(3);
    giveUp(4);
    queue.add(later("live"));
    assertThat(queue.purgeDead()).isEqualTo(4);
    assertThat(queue.purge()).isEqualTo(1);
  }

  @Test
  void aListingGoesThroughItsPages() {
    List<String> ids = ids("t", 50);
    queue.addAll(
        Lists.transform(ids, id -> Task.withId(id).at(FUTURE.plusSeconds(ids.indexOf(id)))));
    TaskQuery query = TaskQuery.unfinished().pageSize(7);

    Page<TaskInfo> first = queue.listPageAsync(query).join();

    assertThat(first.items()).hasSizeLessThanOrEqualTo(7);
    assertThat(queue.list(query)).map(TaskInfo::id).isEqualTo(ids);
    assertThat(queue.list(query.pageToken(first.nextToken())))
        .map(TaskInfo::id)
        .isEqualTo(ids.subList(first.items().size(), ids.size()));
  }

  @Test
  void anUpdateChangesOnlyWhatItNames() {
    assertThat(queue.info()).isEmpty();
    QueueSettings defaults = queue.update(QueueUpdate.create());
    assertThat(queue.pause().paused()).isTrue();

    QueueSettings changed =
        queue.update(
            QueueUpdate.create()
                .rate(0.5)
                .maxInFlight(2)
                .maxPending(3)
                .maxAttempts(4)
                .minBackoff(ofSeconds(5))
                .maxBackoff(ofSeconds(6))
                .retention(ofSeconds(7)));

    assertThat(changed)
        .returns(true, QueueSettings::paused)
        .returns(0.5, QueueSettings::rate)
        .returns(2L, QueueSettings::maxInFlight)
        .returns(3L, QueueSettings::maxPending)
        .returns(4, QueueSettings::maxAttempts)
        .returns(ofSeconds(5), QueueSettings::minBackoff)
        .returns(ofSeconds(6), QueueSettings::maxBackoff)
        .returns(ofSeconds(7), QueueSettings::retention);
    assertThat(queue.info().map(QueueInfo::settings)).contains(changed);
    assertThat(queue.resume().paused()).isFalse();
    QueueUpdate resetAll = QueueUpdate.create();
    for (QueueUpdate.Setting setting : QueueUpdate.Setting.values()) {
      resetAll = resetAll.reset(setting);
    }
    assertThat(queue.update(resetAll)).isEqualTo(defaults);
  }

  @Test
  void aQueueIsListedUntilItIsDeleted() {
    queue.add(later("a"));
    assertThat(tickwell.queues()).map(QueueInfo::name).contains(queue.name());

    assertThat(queue.delete()).isEqualTo(1);

    assertThat(tickwell.queues()).map(QueueInfo::name).doesNotContain(queue.name());
  }

  /** A client that waited for room would take until its deadline, which is longer than this. */
  @Test
  @Timeout(80)
  void aFullQueueRefusesAtOnce() {
    queue.update(QueueUpdate.create().maxPending(1));
    queue.add(later("a"));

    assertThat(refusal(() -> queue.add(later("b")))).isEqualTo(Code.RESOURCE_EXHAUSTED);
    assertThat(refusal(() -> tickwell.addTask(later("b").toRequest(queue.name()))))
        .isEqualTo(Code.RESOURCE_EXHAUSTED);
  }

  private void giveUp(long untilDead) {
    await("dead tasks")
        .until(
            () -> {
              assertThat(queue.giveUp(queue.pull(10, ofSeconds(1), FAR), "hopeless")).isEmpty();
              return queue.stats().dead() == untilDead;
            });
  }

  private static Task later(String id) {
    return Task.withId(id).in(FAR);
  }
}
