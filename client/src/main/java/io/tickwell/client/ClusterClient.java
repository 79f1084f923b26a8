package io.tickwell.client;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static com.google.common.util.concurrent.MoreExecutors.directExecutor;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.grpc.Deadline;
import io.grpc.MethodDescriptor;
import io.tickwell.client.Calls.Effect;
import io.tickwell.client.batching.Batcher;
import io.tickwell.client.batching.RequestIds;
import io.tickwell.client.routing.Router;
import io.tickwell.protocol.Checks;
import io.tickwell.protocol.TaskKey;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.AddTaskResponse;
import io.tickwell.v1.CancelTaskRequest;
import io.tickwell.v1.CancelTaskResponse;
import io.tickwell.v1.GetClusterResponse;
import io.tickwell.v1.GetQueueRequest;
import io.tickwell.v1.GetQueueResponse;
import io.tickwell.v1.GetTaskRequest;
import io.tickwell.v1.GetTaskResponse;
import io.tickwell.v1.TimerServiceGrpc;
import io.tickwell.wheel.WheelTimer;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The client that {@link Tickwell#connect} returns. */
final class ClusterClient implements Tickwell {
  private final Router router;
  private final Calls calls;
  private final Batcher batcher;
  private final ControlCalls control;
  private final RequestIds requestIds = new RequestIds();
  private final Set<QueueWorker> workers = ConcurrentHashMap.newKeySet();

  /** Its thread keeps the JVM alive for just as long as there are workers. */
  private final WheelTimer workerControl =
      WheelTimer.builder(directExecutor())
          .keepAlive(Duration.ZERO)
          .threadFactory(
              new ThreadFactoryBuilder().setDaemon(false).setNameFormat("tickwell-workers").build())
          .build();

  private @Nullable CompletableFuture<Void> closed;

  ClusterClient(String addresses, ClientOptions options) {
    router = Router.forClient(parse(addresses), options.connectTimeout);
    calls = new Calls(options);
    control = new ControlCalls(calls, router, requestIds);
    batcher =
        new Batcher(
            router, requestIds, options.deadline, options.pendingLimit, options.pendingBytes);
  }

  @Override
  public TaskQueue queue(String name) {
    Checks.queue(name);
    return new ClusterQueue(
        name,
        new TaskCalls(name, calls, batcher),
        new PullCalls(name, calls, router),
        control,
        (options, handler) -> startWorker(name, options, handler));
  }

  @Override
  public Page<QueueInfo> queuesPage(String pageToken) {
    return control.queues(pageToken).await();
  }

  @Override
  public CompletableFuture<Page<QueueInfo>> queuesPageAsync(String pageToken) {
    return control.queues(pageToken).twin();
  }

  @Override
  public GetClusterResponse cluster() {
    return control.cluster().await();
  }

  @Override
  public CompletableFuture<GetClusterResponse> clusterAsync() {
    return control.cluster().twin();
  }

  @Override
  public AddTaskResponse addTask(AddTaskRequest request) {
    return callShard(
        Effect.CHANGES,
        TimerServiceGrpc.getAddTaskMethod(),
        request.toBuilder().setRequestId(orNewId(request.getRequestId())).build(),
        () -> {
          Checks.add(request, System.currentTimeMillis());
          return TaskKey.of(request.getQueue(), request.getId());
        });
  }

  @Override
  public CancelTaskResponse cancelTask(CancelTaskRequest request) {
    return callShard(
        Effect.CHANGES,
        TimerServiceGrpc.getCancelTaskMethod(),
        request.toBuilder().setRequestId(orNewId(request.getRequestId())).build(),
        () -> {
          Checks.cancel(request);
          return TaskKey.of(request.getQueue(), request.getId());
        });
  }

  @Override
  public GetTaskResponse getTask(GetTaskRequest request) {
    return callShard(
        Effect.READS,
        TimerServiceGrpc.getGetTaskMethod(),
        request,
        () -> {
          Checks.get(request);
          return TaskKey.of(request.getQueue(), request.getId());
        });
  }

  @Override
  public GetQueueResponse getQueue(GetQueueRequest request) {
    return control.get(request).await();
  }

  @Override
  public void close() {
    boolean fromWorker = workers.stream().anyMatch(QueueWorker::ownsThisThread);
    CompletableFuture<Void> done = startClosing();
    if (!fromWorker) {
      Calls.awaitUnlessInterrupted(done);
      calls.awaitStages();
    }
  }

  /** Handlers may make calls while they drain, so workers stop first. */
  private synchronized CompletableFuture<Void> startClosing() {
    if (closed == null) {
      closed =
          CompletableFuture.allOf(
                  workers.stream().map(QueueWorker::drain).toArray(CompletableFuture<?>[]::new))
              .thenCompose(drained -> calls.close())
              .thenRun(router::close);
    }
    return closed;
  }

  private synchronized Worker startWorker(String queue, WorkerOptions options, Handler handler) {
    checkState(closed == null, "the client is closed");
    QueueWorker worker = new QueueWorker(router, workerControl, calls, queue, options, handler);
    workers.add(worker);
    worker.start().thenRun(() -> workers.remove(worker));
    return worker;
  }

  private <Q, R> R callShard(
      Effect effect, MethodDescriptor<Q, R> method, Q request, Supplier<TaskKey> checkedKey) {
    Function<Deadline, CompletableFuture<R>> start =
        deadline -> {
          TaskKey key = checkedKey.get();
          return router
              .awaitRing(deadline)
              .thenCompose(ring -> router.call(ring.shardOf(key), method, request, deadline));
        };
    return calls.of(effect, start, Function.identity()).await();
  }

  private String orNewId(String requestId) {
    return requestId.isEmpty() ? requestIds.next() : requestId;
  }

  private static List<String> parse(String addresses) {
    List<String> parsed = Splitter.on(',').trimResults().splitToList(addresses);
    for (String address : parsed) {
      String problem = "'" + PlainText.of(address) + "' is not an address of the form HOST:PORT";
      try {
        HostAndPort target = HostAndPort.fromString(address);
        checkArgument(target.getPortOrDefault(0) > 0 && !target.getHost().isEmpty());
        new URI(null, null, target.getHost(), target.getPort(), null, null, null);
      } catch (IllegalArgumentException | URISyntaxException e) {
        throw new IllegalArgumentException(problem, e);
      }
    }
    return parsed;
  }
}
