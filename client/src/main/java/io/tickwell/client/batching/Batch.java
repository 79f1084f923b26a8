package io.tickwell.client.batching;

import io.grpc.Deadline;
import java.util.List;

/** Calls that travel as one request, until the latest of their deadlines. */
record Batch(Operation operation, int shard, List<TaskCall> calls, Deadline deadline, long sentAt) {
  /** In place of a shard, while the cluster's shards are unknown. */
  static final int UNROUTED = -1;
}
