package io.tickwell.client;

import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.AddTaskResponse;
import io.tickwell.v1.CancelTaskRequest;
import io.tickwell.v1.CancelTaskResponse;
import io.tickwell.v1.GetClusterResponse;
import io.tickwell.v1.GetQueueRequest;
import io.tickwell.v1.GetQueueResponse;
import io.tickwell.v1.GetTaskRequest;
import io.tickwell.v1.GetTaskResponse;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * A client of one cluster. It is safe for many threads, and fastest when they share it.
 *
 * <pre>{@code
 * try (Tickwell tickwell = Tickwell.connect("127.0.0.1:7700")) {
 *   TaskQueue unpaid = tickwell.queue("unpaid-orders");
 *   unpaid.work(firing -> orders.cancelIfUnpaid(firing.id()));
 *   unpaid.add(Task.withId("order-12345").in(Duration.ofMinutes(30)));
 *   unpaid.cancel("order-12345");
 * }
 * }</pre>
 *
 * <p>Calls are retried until their deadline, and fail with {@link TickwellException}.
 */
public interface Tickwell extends AutoCloseable {
  /** As {@link #connect(String, ClientOptions)}, with the default options. */
  static Tickwell connect(String addresses) {
    return connect(addresses, ClientOptions.defaults());
  }

  /**
   * Returns a client at once. It reaches the cluster on first use.
   *
   * @param addresses {@code HOST:PORT} of one or more nodes, separated by commas
   * @throws IllegalArgumentException if an address is malformed
   */
  static Tickwell connect(String addresses, ClientOptions options) {
    return new ClusterClient(addresses, options);
  }

  /**
   * Names a queue, which exists from its first use.
   *
   * @throws IllegalArgumentException unless the name is 1-128 letters, digits, '.', '_' or '-'
   */
  TaskQueue queue(String name);

  /** The queues by name. Pages are read as the stream reaches them. */
  default Stream<QueueInfo> queues() {
    return Page.stream("", this::queuesPage);
  }

  /** One page of {@link #queues}. An empty token is the start. */
  Page<QueueInfo> queuesPage(String pageToken);

  /** The twin of {@link #queuesPage}. */
  CompletableFuture<Page<QueueInfo>> queuesPageAsync(String pageToken);

  /** Asks a node for the cluster's members, shards and leaders. */
  GetClusterResponse cluster();

  /** The twin of {@link #cluster}. */
  CompletableFuture<GetClusterResponse> clusterAsync();

  /**
   * Makes one routed, retried call with the API's own messages. It is not merged or ordered with
   * other calls. A request without a {@code request_id} is given one.
   */
  AddTaskResponse addTask(AddTaskRequest request);

  /** As {@link #addTask}, for a cancel. */
  CancelTaskResponse cancelTask(CancelTaskRequest request);

  /** As {@link #addTask}, for a read. An unknown id fails with {@code NOT_FOUND}. */
  GetTaskResponse getTask(GetTaskRequest request);

  /** As {@link #getTask}, for a queue's settings and counts. */
  GetQueueResponse getQueue(GetQueueRequest request);

  /**
   * Drains this client's workers, lets calls in flight finish, and disconnects. Called from one of
   * its own handlers, or on an interrupted thread, it starts all that and returns.
   */
  @Override
  void close();
}
