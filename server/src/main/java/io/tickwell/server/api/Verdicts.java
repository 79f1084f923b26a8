package io.tickwell.server.api;

import com.google.common.base.Strings;
import io.grpc.Status;
import io.tickwell.protocol.Times;
import io.tickwell.server.leader.state.Queues;
import io.tickwell.stored.v1.TaskRecord;
import io.tickwell.stored.v1.Verdict;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.AddTaskResponse;
import io.tickwell.v1.BatchAddTasksResponse;
import io.tickwell.v1.BatchCancelTasksResponse;
import io.tickwell.v1.CancelTaskRequest;
import io.tickwell.v1.CancelTaskResponse;
import io.tickwell.v1.Error;
import io.tickwell.v1.Task;
import org.jspecify.annotations.Nullable;

/** Puts a leader's verdicts in the API's terms. */
final class Verdicts {
  private Verdicts() {}

  /** Why the request was refused, or null if it was not. */
  static @Nullable Error refusal(Verdict verdict) {
    if (!verdict.hasRefused()) {
      return null;
    }
    String message =
        switch (verdict.getRefused()) {
          case ALREADY_EXISTS ->
              "id is in use by a task that is %s; if_exists can keep, replace or extend it"
                  .formatted(verdict.getState());
          case FAILED_PRECONDITION ->
              "if_generation does not match: the task has generation " + verdict.getGeneration();
          case RESOURCE_EXHAUSTED -> Queues.LIMIT_REACHED;
          default -> "no task in this queue has this id";
        };
    return Error.newBuilder().setCode(verdict.getRefused()).setMessage(message).build();
  }

  static Error error(Status status) {
    Error.Code code =
        switch (status.getCode()) {
          case INVALID_ARGUMENT -> Error.Code.INVALID_ARGUMENT;
          case RESOURCE_EXHAUSTED -> Error.Code.RESOURCE_EXHAUSTED;
          default -> Error.Code.UNAVAILABLE;
        };
    return Error.newBuilder()
        .setCode(code)
        .setMessage(Strings.nullToEmpty(status.getDescription()))
        .build();
  }

  static AddTaskResponse added(AddTaskRequest request, Verdict verdict) {
    AddTaskResponse.Builder response =
        AddTaskResponse.newBuilder()
            .setOutcome(verdict.getAdded())
            .setTask(task(request.getQueue(), request.getId(), verdict));
    if (verdict.getPreviousStateValue() != 0) {
      response.setPreviousState(verdict.getPreviousState());
    }
    return response.build();
  }

  static BatchAddTasksResponse.Result addedInBatch(Verdict verdict) {
    BatchAddTasksResponse.Result.Builder result =
        BatchAddTasksResponse.Result.newBuilder()
            .setOutcome(verdict.getAdded())
            .setGeneration(verdict.getGeneration())
            .setDueTime(Times.timestamp(verdict.getDueTime()));
    if (verdict.getPreviousStateValue() != 0) {
      result.setPreviousState(verdict.getPreviousState());
    }
    return result.build();
  }

  static CancelTaskResponse cancelled(CancelTaskRequest request, Verdict verdict) {
    CancelTaskResponse.Builder response =
        CancelTaskResponse.newBuilder().setOutcome(verdict.getCancelled());
    if (verdict.hasRecord()) {
      response.setTask(task(request.getQueue(), request.getId(), verdict));
    }
    return response.build();
  }

  static BatchCancelTasksResponse.Result cancelledInBatch(Verdict verdict) {
    BatchCancelTasksResponse.Result.Builder result =
        BatchCancelTasksResponse.Result.newBuilder()
            .setOutcome(verdict.getCancelled())
            .setGeneration(verdict.getGeneration());
    if (verdict.getStateValue() != 0) {
      result.setState(verdict.getState());
    }
    return result.build();
  }

  static Task task(String queue, String id, Verdict verdict) {
    TaskRecord record = verdict.getRecord();
    Task.Builder task =
        Task.newBuilder()
            .setQueue(queue)
            .setId(id)
            .setGeneration(verdict.getGeneration())
            .setState(verdict.getState())
            .setDueTime(Times.timestamp(verdict.getDueTime()))
            .setCreateTime(Times.timestamp(record.getCreateTime()))
            .setAttempts(record.getAttempts())
            .setLastError(record.getLastError())
            .putAllHeaders(record.getHeaders().getValuesMap());
    if (record.getFinishTime() > 0) {
      task.setFinishTime(Times.timestamp(record.getFinishTime()));
    }
    if (record.hasData()) {
      task.setData(record.getData());
    } else if (record.hasText()) {
      task.setText(record.getText());
    }
    return task.build();
  }
}
