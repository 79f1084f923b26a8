package io.tickwell.client.batching;

import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.tickwell.client.routing.Router;
import io.tickwell.protocol.Limits;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.BatchAddTasksRequest;
import io.tickwell.v1.BatchAddTasksResponse;
import io.tickwell.v1.BatchCancelTasksRequest;
import io.tickwell.v1.BatchCancelTasksResponse;
import io.tickwell.v1.CancelTaskRequest;
import io.tickwell.v1.Error;
import io.tickwell.v1.GetTaskRequest;
import io.tickwell.v1.RescheduleTaskRequest;
import io.tickwell.v1.RetryTaskRequest;
import io.tickwell.v1.TimerServiceGrpc;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A kind of call on one task, and how a batch of them travels. */
enum Operation {
  ADD(Limits.BATCH_ITEMS, 1) {
    @Override
    CompletableFuture<List<? extends Message>> send(Router router, Batch batch, String requestId) {
      BatchAddTasksRequest.Builder request = BatchAddTasksRequest.newBuilder();
      batch.calls().forEach(call -> request.addRequests((AddTaskRequest) call.request));
      return router
          .call(
              batch.shard(),
              TimerServiceGrpc.getStreamAddTasksMethod(),
              request.setRequestId(requestId).build(),
              batch.deadline(),
              response -> verdict(batch, response.getResultsList()))
          .thenApply(BatchAddTasksResponse::getResultsList);
    }

    @Override
    Error error(Message result) {
      return ((BatchAddTasksResponse.Result) result).getError();
    }
  },

  CANCEL(Limits.BATCH_ITEMS, 1) {
    @Override
    CompletableFuture<List<? extends Message>> send(Router router, Batch batch, String requestId) {
      BatchCancelTasksRequest.Builder request = BatchCancelTasksRequest.newBuilder();
      batch.calls().forEach(call -> request.addRequests((CancelTaskRequest) call.request));
      return router
          .call(
              batch.shard(),
              TimerServiceGrpc.getStreamCancelTasksMethod(),
              request.setRequestId(requestId).build(),
              batch.deadline(),
              response -> verdict(batch, response.getResultsList()))
          .thenApply(BatchCancelTasksResponse::getResultsList);
    }

    @Override
    Error error(Message result) {
      return ((BatchCancelTasksResponse.Result) result).getError();
    }
  },

  /** Not merged, because the batch form leaves out payloads. */
  GET(1, 64) {
    @Override
    CompletableFuture<List<? extends Message>> send(Router router, Batch batch, String requestId) {
      GetTaskRequest request = (GetTaskRequest) batch.calls().get(0).request;
      return sendAlone(router, batch, TimerServiceGrpc.getGetTaskMethod(), request);
    }
  },

  RESCHEDULE(1, 64) {
    @Override
    CompletableFuture<List<? extends Message>> send(Router router, Batch batch, String requestId) {
      RescheduleTaskRequest request = (RescheduleTaskRequest) batch.calls().get(0).request;
      return sendAlone(
          router,
          batch,
          TimerServiceGrpc.getRescheduleTaskMethod(),
          request.toBuilder().setRequestId(requestId).build());
    }
  },

  RETRY(1, 64) {
    @Override
    CompletableFuture<List<? extends Message>> send(Router router, Batch batch, String requestId) {
      RetryTaskRequest request = (RetryTaskRequest) batch.calls().get(0).request;
      return sendAlone(
          router,
          batch,
          TimerServiceGrpc.getRetryTaskMethod(),
          request.toBuilder().setRequestId(requestId).build());
    }
  };

  final int batchItems;

  /** How many batches may be in flight to one shard. Calls that find no room merge. */
  final int inFlight;

  Operation(int batchItems, int inFlight) {
    this.batchItems = batchItems;
    this.inFlight = inFlight;
  }

  /** Completes with a result for each call. Every attempt sends the very same request. */
  abstract CompletableFuture<List<? extends Message>> send(
      Router router, Batch batch, String requestId);

  /** A call that travels alone fails with a status, so its result holds no error. */
  Error error(Message result) {
    return Error.getDefaultInstance();
  }

  Status status(Message result) {
    Error error = error(result);
    return error.getCodeValue() == 0
        ? Status.OK
        : Status.fromCodeValue(error.getCodeValue()).withDescription(error.getMessage());
  }

  /** A node that forwards may report the shard's silence on each item. */
  Status verdict(Batch batch, List<? extends Message> results) {
    if (results.size() != batch.calls().size()) {
      return Status.INTERNAL.withDescription("the node did not answer each item of a batch");
    }
    for (Message result : results) {
      if (error(result).getCode() == Error.Code.UNAVAILABLE) {
        return status(result);
      }
    }
    return Status.OK;
  }

  private static <Q, R extends Message> CompletableFuture<List<? extends Message>> sendAlone(
      Router router, Batch batch, MethodDescriptor<Q, R> method, Q request) {
    return router.call(batch.shard(), method, request, batch.deadline()).thenApply(List::of);
  }
}
