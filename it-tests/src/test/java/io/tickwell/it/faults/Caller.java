package io.tickwell.it.faults;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import io.grpc.Status;
import io.tickwell.client.Due;
import io.tickwell.client.Task;
import io.tickwell.client.TaskInfo;
import io.tickwell.client.TaskQueue;
import io.tickwell.client.TickwellException;
import io.tickwell.it.fixture.Api;
import io.tickwell.it.fixture.Requests;
import io.tickwell.it.history.Answer;
import io.tickwell.protocol.Times;
import io.tickwell.v1.RescheduleTaskRequest;
import io.tickwell.v1.RetryTaskRequest;
import io.tickwell.v1.TimerServiceGrpc;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;

/** A way to make calls on one queue. */
interface Caller {
  CompletableFuture<Answer> add(Task task);

  CompletableFuture<Answer> cancel(String id);

  CompletableFuture<Answer> get(String id);

  CompletableFuture<Answer> reschedule(String id, Instant due);

  CompletableFuture<Answer> retry(String id);

  static Answer stateOf(io.tickwell.v1.Task task) {
    return Answer.of(task.getState(), task.getGeneration());
  }

  /** What the API or the SDK promises about a call that failed so. */
  static Answer answerTo(Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    Status.Code code =
        cause instanceof TickwellException sdk ? sdk.code() : Status.fromThrowable(cause).getCode();
    if (code == Status.Code.ALREADY_EXISTS
        || code == Status.Code.NOT_FOUND
        || code == Status.Code.FAILED_PRECONDITION) {
      return Answer.of(code, 0);
    }
    boolean refused =
        cause instanceof TickwellException sdk
            ? sdk.refused()
            : code == Status.Code.RESOURCE_EXHAUSTED;
    return Answer.of(refused ? Answer.Outcome.REFUSED : Answer.Outcome.UNKNOWN);
  }

  /** Finds the leader, batches and retries. */
  record Sdk(TaskQueue queue) implements Caller {
    @Override
    public CompletableFuture<Answer> add(Task task) {
      return queue
          .addAsync(task)
          .thenApply(added -> Answer.of(added.outcome(), added.generation()));
    }

    @Override
    public CompletableFuture<Answer> cancel(String id) {
      return queue
          .cancelAsync(id)
          .thenApply(result -> Answer.of(result.outcome(), result.generation()));
    }

    @Override
    public CompletableFuture<Answer> get(String id) {
      return queue
          .getAsync(id)
          .thenApply(found -> found.map(Sdk::stateOf).orElse(Answer.of(Answer.Outcome.NOT_FOUND)));
    }

    @Override
    public CompletableFuture<Answer> reschedule(String id, Instant due) {
      return queue.rescheduleAsync(id, Due.at(due)).thenApply(Sdk::stateOf);
    }

    @Override
    public CompletableFuture<Answer> retry(String id) {
      return queue.retryAsync(id).thenApply(Sdk::stateOf);
    }

    private static Answer stateOf(TaskInfo task) {
      return Answer.of(task.state(), task.generation());
    }
  }

  /** Asks one node once, whether it leads, has to forward, or is cut off. */
  record OneNode(Api api, String queue) implements Caller {
    @Override
    public CompletableFuture<Answer> add(Task task) {
      return answer(
          stub().addTask(task.toRequest(queue)),
          added -> Answer.of(added.getOutcome(), added.getTask().getGeneration()));
    }

    @Override
    public CompletableFuture<Answer> cancel(String id) {
      return answer(
          stub().cancelTask(Requests.cancelOf(queue, id).build()),
          result -> Answer.of(result.getOutcome(), result.getTask().getGeneration()));
    }

    @Override
    public CompletableFuture<Answer> get(String id) {
      return answer(stub().getTask(Requests.getOf(queue, id)), found -> stateOf(found.getTask()));
    }

    @Override
    public CompletableFuture<Answer> reschedule(String id, Instant due) {
      RescheduleTaskRequest request =
          RescheduleTaskRequest.newBuilder()
              .setQueue(queue)
              .setId(id)
              .setDueTime(Times.timestamp(due))
              .build();
      return answer(stub().rescheduleTask(request), moved -> stateOf(moved.getTask()));
    }

    @Override
    public CompletableFuture<Answer> retry(String id) {
      RetryTaskRequest request = RetryTaskRequest.newBuilder().setQueue(queue).setId(id).build();
      return answer(stub().retryTask(request), retried -> stateOf(retried.getTask()));
    }

    private TimerServiceGrpc.TimerServiceFutureStub stub() {
      return TimerServiceGrpc.newFutureStub(api.channel()).withDeadlineAfter(3, SECONDS);
    }

    private static <R> CompletableFuture<Answer> answer(
        ListenableFuture<R> call, Function<R, Answer> read) {
      CompletableFuture<Answer> answer = new CompletableFuture<>();
      call.addListener(
          () -> {
            try {
              answer.complete(read.apply(Futures.getDone(call)));
            } catch (ExecutionException e) {
              answer.completeExceptionally(e.getCause());
            }
          },
          directExecutor());
      return answer;
    }
  }
}
