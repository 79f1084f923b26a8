package io.tickwell.it.api;

import static io.tickwell.it.fixture.Requests.at;
import static io.tickwell.it.fixture.Requests.cancelOf;
import static io.tickwell.it.fixture.Requests.ids;
import static io.tickwell.it.fixture.Requests.later;
import static io.tickwell.it.fixture.Requests.now;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import io.tickwell.it.fixture.Requests;
import io.tickwell.it.process.Patience;
import io.tickwell.protocol.Times;
import io.tickwell.v1.AddTaskResponse.Outcome;
import io.tickwell.v1.BatchAddTasksRequest;
import io.tickwell.v1.BatchAddTasksResponse;
import io.tickwell.v1.BatchCancelTasksRequest;
import io.tickwell.v1.BatchCancelTasksResponse;
import io.tickwell.v1.CancelTaskResponse;
import io.tickwell.v1.Error.Code;
import io.tickwell.v1.Firing;
import io.tickwell.v1.Task;
import io.tickwell.v1.TimerServiceGrpc;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;

class BatchIT extends OnEachTopology {
  private static final int MIB = 1024 * 1024;

  @Test
  void eachAddHasItsOwnResultInOrder() {
    List<String> ids = ids("task", 90);
    assertThat(ids.stream().map(api.shardsOf(queue)).distinct())
        .hasSameSizeAs(topology.cluster().ids());
    Instant base = Instant.now().plus(Requests.FAR).truncatedTo(ChronoUnit.SECONDS);
    BatchAddTasksRequest.Builder batch = BatchAddTasksRequest.newBuilder();
    for (int i = 0; i < ids.size(); i++) {
      batch.addRequests(at(queue, ids.get(i), base.plusSeconds(i)));
      batch.addRequests(later(queue, ids.get(i)));
      batch.addRequests(later("bad name", ids.get(i)));
    }

    var results = Lists.partition(api.timers().batchAddTasks(batch.build()).getResultsList(), 3);

    assertThat(results).hasSameSizeAs(ids);
    for (int i = 0; i < ids.size(); i++) {
      List<BatchAddTasksResponse.Result> three = results.get(i);
      assertThat(three.get(0).getOutcome()).isEqualTo(Outcome.CREATED);
      assertThat(Times.instant(three.get(0).getDueTime())).isEqualTo(base.plusSeconds(i));
      assertThat(three.get(1).getError().getCode()).isEqualTo(Code.ALREADY_EXISTS);
      assertThat(three.get(2).getError().getCode()).isEqualTo(Code.INVALID_ARGUMENT);
      assertThat(three.get(2).getError().getMessage()).contains("queue");
    }
    assertThat(api.queue(queue).getScheduled()).isEqualTo(ids.size());
  }

  @Test
  void eachCancelHasItsOwnResultInOrder() {
    fire();
    long generation = api.add(later(queue, "live")).getTask().getGeneration();
    BatchCancelTasksRequest batch =
        BatchCancelTasksRequest.newBuilder()
            .addRequests(cancelOf(queue, "live").setIfGeneration(generation + 1))
            .addRequests(cancelOf(queue, "live"))
            .addRequests(cancelOf(queue, ""))
            .addRequests(cancelOf(queue, "unknown"))
            .addRequests(cancelOf(queue, ID))
            .addRequests(cancelOf(queue, "live"))
            .build();

    var results = api.timers().batchCancelTasks(batch).getResultsList();

    assertThat(results)
        .map(each -> each.hasError() ? each.getError().getCode().name() : each.getOutcome().name())
        .containsExactly(
            "FAILED_PRECONDITION",
            "CANCELLED",
            "INVALID_ARGUMENT",
            "NOT_FOUND",
            "ALREADY_FIRING",
            "ALREADY_FINISHED");
    assertThat(results.get(1).getGeneration()).isEqualTo(generation);
    assertThat(results.get(1).getState()).isEqualTo(Task.State.CANCELLED);
  }

  @Test
  void eachGetHasItsOwnResultWithoutThePayload() {
    Task task = api.add(later(queue, ID).setText("large").putHeaders("k", "v")).getTask();

    var results = api.getAll(queue, List.of("unknown", ID, ""));

    assertThat(results).hasSize(3);
    assertThat(results.get(0).getError().getCode()).isEqualTo(Code.NOT_FOUND);
    assertThat(results.get(1).getTask())
        .isEqualTo(task.toBuilder().clearPayload().clearHeaders().build());
    assertThat(results.get(2).getError().getCode()).isEqualTo(Code.INVALID_ARGUMENT);
  }

  @Test
  void aStreamAnswersItsBatchesInTurnUntilOneFails() throws Exception {
    BatchAddTasksRequest batch =
        BatchAddTasksRequest.newBuilder().addRequests(later(queue, ID)).build();
    var stream =
        TimerServiceGrpc.newBlockingV2Stub(api.channel())
            .withDeadlineAfter(Patience.LIMIT)
            .streamAddTasks();

    stream.write(batch);
    stream.write(batch);
    stream.write(batch.toBuilder().setRequestId("x".repeat(129)).build());

    assertThat(stream.read().getResults(0).getOutcome()).isEqualTo(Outcome.CREATED);
    assertThat(stream.read().getResults(0).getError().getCode()).isEqualTo(Code.ALREADY_EXISTS);
    assertThatThrownBy(stream::read).hasMessageContainingAll("INVALID_ARGUMENT", "request_id");
  }

  @Test
  void aStreamEndsOnlyAfterItsLastAnswer() throws Exception {
    api.add(later(queue, ID));
    var stream =
        TimerServiceGrpc.newBlockingV2Stub(api.channel())
            .withDeadlineAfter(Patience.LIMIT)
            .streamCancelTasks();

    stream.write(BatchCancelTasksRequest.newBuilder().addRequests(cancelOf(queue, ID)).build());
    stream.halfClose();

    assertThat(stream.read().getResults(0).getOutcome())
        .isEqualTo(CancelTaskResponse.Outcome.CANCELLED);
    assertThat(stream.read()).isNull();
  }

  @Test
  void anEmptyBatchHasNoResults() {
    assertThat(
            api.timers().batchAddTasks(BatchAddTasksRequest.getDefaultInstance()).getResultsList())
        .isEmpty();
    assertThat(api.cancelAll(queue, List.of())).isEmpty();
    assertThat(api.getAll(queue, List.of())).isEmpty();
  }

  @Test
  void takesTenThousandItems() {
    List<String> ids = ids("task", 10_000);
    BatchAddTasksRequest.Builder batch = BatchAddTasksRequest.newBuilder().setRequestId(queue);
    ids.forEach(id -> batch.addRequests(later(queue, id)));

    var added = api.timers().batchAddTasks(batch.build()).getResultsList();

    assertThat(added).hasSameSizeAs(ids).allMatch(each -> each.getOutcome() == Outcome.CREATED);
    assertThat(api.getAll(queue, ids)).map(each -> each.getTask().getId()).isEqualTo(ids);
    assertThat(api.cancelAll(queue, ids))
        .allMatch(each -> each.getOutcome() == CancelTaskResponse.Outcome.CANCELLED)
        .map(BatchCancelTasksResponse.Result::getGeneration)
        .isEqualTo(Lists.transform(added, BatchAddTasksResponse.Result::getGeneration));
  }

  @Test
  void takesNearlyFourMebibytesAndPullsThemInAnswersThatADefaultClientCanRead() {
    String text = "x".repeat(256 * 1024 - 64);
    for (String round : List.of("a", "b")) {
      BatchAddTasksRequest.Builder batch = BatchAddTasksRequest.newBuilder();
      ids(round, 16).forEach(id -> batch.addRequests(now(queue, id).setText(text)));
      assertThat(batch.build().getSerializedSize()).isBetween(4 * MIB - 1024, 4 * MIB);

      assertThat(api.timers().batchAddTasks(batch.build()).getResultsList())
          .map(BatchAddTasksResponse.Result::getOutcome)
          .containsOnly(Outcome.CREATED);
    }

    List<Firing> firings = api.take(queue, 32, Requests.FAR);

    assertThat(firings).map(firing -> firing.getText().equals(text)).containsOnly(true);
    assertThat(api.ack(firings)).isEmpty();
  }
}
