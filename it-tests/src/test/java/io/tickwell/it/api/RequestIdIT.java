package io.tickwell.it.api;

import static io.tickwell.it.fixture.Refusals.assertRefused;
import static io.tickwell.it.fixture.Requests.cancelOf;
import static io.tickwell.it.fixture.Requests.ids;
import static io.tickwell.it.fixture.Requests.later;
import static io.tickwell.it.fixture.Requests.now;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import io.grpc.Status;
import io.tickwell.it.process.Patience;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.AddTaskResponse;
import io.tickwell.v1.BatchAddTasksRequest;
import io.tickwell.v1.BatchAddTasksResponse;
import io.tickwell.v1.BatchCancelTasksRequest;
import io.tickwell.v1.BatchCancelTasksResponse;
import io.tickwell.v1.CancelTaskRequest;
import io.tickwell.v1.CancelTaskResponse;
import io.tickwell.v1.Task;
import io.tickwell.v1.TimerServiceGrpc;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestIdIT extends OnEachTopology {
  @Test
  void aRepeatedAddGetsTheFirstAnswerFromAnyNode() {
    AddTaskRequest.Builder request = later(queue, ID).setText("hi").setRequestId("r1");
    AddTaskResponse first = api.add(request);

    for (String node : topology.cluster().ids()) {
      assertThat(topology.cluster().api(node).add(request)).isEqualTo(first);
    }
    assertThat(api.add(request.setText("other"))).isEqualTo(first);
    assertRefused(Status.Code.ALREADY_EXISTS, () -> api.add(request.setRequestId("r2")));
  }

  @Test
  void aRepeatedAddDoesNotUndoACancel() {
    AddTaskRequest.Builder request = now(queue, ID).setText("hi").setRequestId("r1");
    AddTaskResponse first = api.add(request);
    api.cancel(queue, ID);

    assertThat(api.add(request)).isEqualTo(first);

    assertThat(state()).isEqualTo(Task.State.CANCELLED);
    assertNothingFires();
  }

  @Test
  void aRefusedAddIsRefusedAgainOnceTheIdIsFree() {
    api.add(later(queue, ID));
    AddTaskRequest.Builder request = later(queue, ID).setRequestId("r1");
    assertRefused(Status.Code.ALREADY_EXISTS, () -> api.add(request));
    api.cancel(queue, ID);

    assertRefused(Status.Code.ALREADY_EXISTS, () -> api.add(request));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRepeatedCancelSparesATaskAddedSince(boolean existed) {
    if (existed) {
      api.add(later(queue, ID));
    }
    CancelTaskRequest request = cancelOf(queue, ID).setRequestId("r1").build();
    CancelTaskResponse first = api.timers().cancelTask(request);
    api.add(later(queue, ID));

    assertThat(api.timers().cancelTask(request)).isEqualTo(first);

    assertThat(state()).isEqualTo(Task.State.SCHEDULED);
  }

  @Test
  void oneRequestIdCanServeOtherTasksAndOtherMethods() {
    List<String> ids = ids("task", 10);
    ids.forEach(id -> api.add(later(queue, id).setRequestId("same")));
    api.timers().cancelTask(cancelOf(queue, ids.get(0)).setRequestId("same").build());

    assertThat(api.queue(queue).getScheduled()).isEqualTo(9);
  }

  @Test
  void concurrentRepeatsActOnce() {
    AddTaskRequest request =
        later(queue, ID).setIfExists(AddTaskRequest.IfExists.REPLACE).setRequestId("r1").build();
    var stub = TimerServiceGrpc.newFutureStub(api.channel()).withDeadlineAfter(Patience.LIMIT);

    var calls = Stream.generate(() -> stub.addTask(request)).limit(50).toList();

    assertThat(calls.stream().map(Futures::getUnchecked).distinct())
        .extracting(AddTaskResponse::getTask)
        .containsExactly(api.get(queue, ID));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void repeatedBatchesChangeNothing(boolean idOnEachItem) {
    List<String> ids = ids("task", 60);
    BatchAddTasksRequest.Builder add = BatchAddTasksRequest.newBuilder();
    BatchCancelTasksRequest.Builder cancel = BatchCancelTasksRequest.newBuilder();
    for (String id : ids) {
      add.addRequests(later(queue, id).setRequestId(idOnEachItem ? "add-" + id : ""));
      cancel.addRequests(cancelOf(queue, id).setRequestId(idOnEachItem ? "cancel-" + id : ""));
    }
    add.setRequestId(idOnEachItem ? "" : "add");
    cancel.setRequestId(idOnEachItem ? "" : "cancel");
    BatchAddTasksResponse added = api.timers().batchAddTasks(add.build());
    BatchCancelTasksResponse cancelled = api.timers().batchCancelTasks(cancel.build());

    assertThat(api.timers().batchAddTasks(add.build())).isEqualTo(added);
    assertThat(api.queue(queue).getScheduled()).isZero();

    api.addAll(ids, id -> later(queue, id));
    assertThat(api.timers().batchCancelTasks(cancel.build())).isEqualTo(cancelled);
    assertThat(api.queue(queue).getScheduled()).isEqualTo(ids.size());
  }
}
