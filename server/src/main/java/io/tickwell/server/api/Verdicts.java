package io.tickwell.server.api;

import com.google.common.base.Strings;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.tickwell.peer.v1.ShardReply;
import io.tickwell.protocol.Routing;
import io.tickwell.protocol.Times;
import io.tickwell.stored.v1.Recurrence;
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
          case NOT_FOUND -> "no task in this queue has this id";
          default -> verdict.getReason();
        };
    return Error.newBuilder().setCode(verdict.getRefused()).setMessage(message).build();
  }

  static ShardReply unlessRefused(ShardReply reply) {
    if (reply.hasRefusal()) {
      throw exception(reply.getRefusal());
    }
    return reply;
  }

  static StatusRuntimeException exception(Error refusal) {
    Metadata trailers = new Metadata();
    if (refusal.getCode() == Error.Code.RESOURCE_EXHAUSTED) {
      trailers.put(Routing.LIMIT, "1");
    }
    return Status.fromCodeValue(refusal.getCodeValue())
        .withDescription(refusal.getMessage())
        .asRuntimeException(trailers);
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
            .setAttempts(record.getAttempts() - record.getEarlierAttempts())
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
    if (record.getRetryTime() > 0) {
      task.setRetryTime(Times.timestamp(record.getRetryTime()));
    }
    if (record.getExpireAfter() > 0) {
      task.setExpireAfter(span(record.getExpireAfter()));
    }
    return (record.hasRecurrence() ? withSeries(task, record.getRecurrence()) : task).build();
  }

  private static Task.Builder withSeries(Task.Builder task, Recurrence series) {
    if (series.hasCron()) {
      task.setCron(series.getCron());
    } else {
      task.setInterval(span(series.getInterval()));
    }
    if (series.getStartTime() > 0) {
      task.setStartTime(Times.timestamp(series.getStartTime()));
    }
    if (series.getEndTime() > 0) {
      task.setEndTime(Times.timestamp(series.getEndTime()));
    }
    return task.setMissed(series.getMissed()).setDeadOccurrences(series.getDead());
  }

  private static com.google.protobuf.Duration span(long millis) {
    return Times.toProto(java.time.Duration.ofMillis(millis));
  }
}
