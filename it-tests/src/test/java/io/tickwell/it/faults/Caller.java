package io.tickwell.it.faults;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import io.grpc.Status;
import io.tickwell.client.Task;
import io.tickwell.client.TaskQueue;
import io.tickwell.client.TickwellException;
import io.tickwell.it.fixture.Api;
import io.tickwell.it.fixture.Requests;
import io.tickwell.it.history.Answer;
import io.tickwell.v1.TimerServiceGrpc;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;

/** A way to make calls on one queue. */
interface Caller {
  CompletableFuture<Answer> add(Task task);

  CompletableFuture<Answer> cancel(String id);

  CompletableFuture<Answer> get(String id);

  /** What the API or the SDK promises about a call that failed so. */
  static Answer answerTo(Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    Status.Code code =
        cause instanceof TickwellException sdk ? sdk.code() : Status.fromThrowable(cause).getCode();
    if (code == Status.Code.ALREADY_EXISTS || code == Status.Code.NOT_FOUND) {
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
          .thenApply(
              found ->
                  found
                      .map(task -> Answer.of(task.state(), task.generation()))
                      .orElse(Answer.of(Answer.Outcome.NOT_FOUND)));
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
      return answer(
          stub().getTask(Requests.getOf(queue, id)),
          found -> Answer.of(found.getTask().getState(), found.getTask().getGeneration()));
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
