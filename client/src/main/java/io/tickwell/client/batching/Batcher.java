package io.tickwell.client.batching;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.protobuf.Message;
import io.grpc.Deadline;
import io.grpc.Status;
import io.tickwell.client.routing.CallFailure;
import io.tickwell.client.routing.Router;
import io.tickwell.protocol.Limits;
import io.tickwell.protocol.TaskKey;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.BatchAddTasksResponse;
import io.tickwell.v1.BatchCancelTasksResponse;
import io.tickwell.v1.CancelTaskRequest;
import io.tickwell.v1.GetTaskRequest;
import io.tickwell.v1.GetTaskResponse;
import io.tickwell.v1.RescheduleTaskRequest;
import io.tickwell.v1.RescheduleTaskResponse;
import io.tickwell.v1.RetryTaskRequest;
import io.tickwell.v1.RetryTaskResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Sends checked requests in batches. Its methods block while the client is at its pending limits.
 * Their futures never fail, and complete on threads that must not block.
 */
public final class Batcher {
  /** Larger batches are encoded and unpacked off the network threads, which also carry firings. */
  private static final int SMALL_BATCH = 128;

  /** Sharing a batch may stretch a call's deadline by one part in this many. */
  private static final int DEADLINE_PARTS = 32;

  private final Router router;
  private final RequestIds requestIds;
  private final Duration patience;
  private final Room items;
  private final Room bytes;
  private final Outbox outbox;
  private final AtomicLong batchesAnswered = new AtomicLong();

  /** Never shut down, so that calls can still fail on it after a close. Its thread ends if idle. */
  private final Executor background =
      new ThreadPoolExecutor(
          0,
          1,
          5,
          SECONDS,
          new LinkedBlockingQueue<>(),
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("tickwell-batches").build());

  /** The patience is the time from a call to its deadline. */
  public Batcher(
      Router router, RequestIds requestIds, Duration patience, int itemLimit, long byteLimit) {
    this.router = router;
    this.requestIds = requestIds;
    this.patience = patience;
    items = new Room(itemLimit);
    bytes = new Room(byteLimit);
    outbox = new Outbox(router::ring, patience.dividedBy(DEADLINE_PARTS), this::setAlarm);
  }

  public CompletableFuture<Answers<BatchAddTasksResponse.Result>> add(
      List<AddTaskRequest> requests, Deadline deadline) {
    return submit(
        Operation.ADD,
        requests,
        request -> TaskKey.of(request.getQueue(), request.getId()),
        BatchAddTasksResponse.Result.class,
        deadline);
  }

  public CompletableFuture<Answers<BatchCancelTasksResponse.Result>> cancel(
      List<CancelTaskRequest> requests, Deadline deadline) {
    return submit(
        Operation.CANCEL,
        requests,
        request -> TaskKey.of(request.getQueue(), request.getId()),
        BatchCancelTasksResponse.Result.class,
        deadline);
  }

  public CompletableFuture<Answers<GetTaskResponse>> get(
      GetTaskRequest request, Deadline deadline) {
    TaskKey key = TaskKey.of(request.getQueue(), request.getId());
    return submit(Operation.GET, List.of(request), unused -> key, GetTaskResponse.class, deadline);
  }

  public CompletableFuture<Answers<RescheduleTaskResponse>> reschedule(
      RescheduleTaskRequest request, Deadline deadline) {
    TaskKey key = TaskKey.of(request.getQueue(), request.getId());
    return submit(
        Operation.RESCHEDULE,
        List.of(request),
        unused -> key,
        RescheduleTaskResponse.class,
        deadline);
  }

  public CompletableFuture<Answers<RetryTaskResponse>> retry(
      RetryTaskRequest request, Deadline deadline) {
    TaskKey key = TaskKey.of(request.getQueue(), request.getId());
    return submit(
        Operation.RETRY, List.of(request), unused -> key, RetryTaskResponse.class, deadline);
  }

  /** A long list enters in parts, and gets a new deadline for as long as the cluster answers. */
  private <Q extends Message, R> CompletableFuture<Answers<R>> submit(
      Operation operation,
      List<Q> requests,
      Function<Q, TaskKey> key,
      Class<R> resultType,
      Deadline firstDeadline) {
    Answers<R> answers = new Answers<>(resultType, requests.size());
    Deadline deadline = firstDeadline;
    long answered = batchesAnswered.get();
    int next = 0;
    try {
      while (next < requests.size()) {
        int end = admit(requests, next, deadline);
        List<TaskCall> part = new ArrayList<>(end - next);
        for (; next < end; next++) {
          Q request = requests.get(next);
          part.add(new TaskCall(operation, key.apply(request), request, answers, next, deadline));
        }
        send(outbox.add(part, System.nanoTime()));
        if (next < requests.size() && batchesAnswered.get() > answered) {
          answered = batchesAnswered.get();
          deadline = Deadline.after(patience.toNanos(), NANOSECONDS);
        }
      }
    } catch (CallFailure noRoom) {
      for (; next < requests.size(); next++) {
        answers.fail(next, noRoom);
      }
    }
    return answers.whenComplete();
  }

  /** Takes room for the part of the list that starts here, and returns where it ends. */
  private int admit(List<? extends Message> requests, int start, Deadline deadline) {
    int most = Math.min(requests.size() - start, Math.min(Limits.BATCH_ITEMS, items.limit() / 2));
    int count = 0;
    int weight = 0;
    do {
      weight += weight(TaskCall.bytesOf(requests.get(start + count++)));
    } while (count < most
        && weight + TaskCall.bytesOf(requests.get(start + count)) <= bytes.limit() / 2);
    items.take(count, deadline);
    try {
      bytes.take(weight, deadline);
    } catch (CallFailure e) {
      items.give(count);
      throw e;
    }
    return start + count;
  }

  /** A request that is larger than the limit goes alone. */
  private int weight(int requestBytes) {
    return Math.min(requestBytes, bytes.limit());
  }

  private void setAlarm(long nanos) {
    router
        .timer()
        .schedule(Duration.ofNanos(nanos), () -> send(outbox.alarmRang(System.nanoTime())));
  }

  private void send(List<Batch> batches) {
    for (Batch batch : batches) {
      if (batch.deadline().isExpired()) {
        CallFailure late =
            CallFailure.unsent(
                Status.DEADLINE_EXCEEDED,
                router.explain("earlier calls were still unanswered at the deadline"));
        background.execute(() -> fail(batch, late));
      } else if (batch.shard() == Batch.UNROUTED) {
        whenDone(
            batch,
            router.awaitRing(batch.deadline()),
            background,
            ring -> send(outbox.routed(batch, System.nanoTime())));
      } else {
        Executor executor = batch.calls().size() > SMALL_BATCH ? background : directExecutor();
        executor.execute(
            () ->
                whenDone(
                    batch,
                    batch.operation().send(router, batch, requestIds.next()),
                    executor,
                    results -> answer(batch, results)));
      }
    }
  }

  private <T> void whenDone(
      Batch batch, CompletableFuture<T> future, Executor executor, Consumer<T> onSuccess) {
    future.whenCompleteAsync(
        (value, failure) -> {
          if (failure == null) {
            onSuccess.accept(value);
          } else {
            fail(batch, CallFailure.of(failure));
          }
        },
        executor);
  }

  private void answer(Batch batch, List<? extends Message> results) {
    batchesAnswered.incrementAndGet();
    finish(batch);
    for (int i = 0; i < results.size(); i++) {
      TaskCall call = batch.calls().get(i);
      Status status = batch.operation().status(results.get(i));
      if (status.isOk()) {
        call.answers.succeed(call.position, results.get(i));
      } else {
        call.answers.fail(call.position, CallFailure.answered(status));
      }
    }
  }

  private void fail(Batch batch, CallFailure failure) {
    finish(batch);
    batch.calls().forEach(call -> call.answers.fail(call.position, failure));
  }

  /** Comes before the answers, so that a caller's next call does not wait for its last. */
  private void finish(Batch batch) {
    send(outbox.finished(batch, System.nanoTime()));
    int weight = 0;
    for (TaskCall call : batch.calls()) {
      weight += weight(call.bytes);
    }
    bytes.give(weight);
    items.give(batch.calls().size());
  }
}
