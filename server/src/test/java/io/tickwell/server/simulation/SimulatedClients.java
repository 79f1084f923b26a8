package io.tickwell.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.tickwell.peer.v1.ShardReply;
import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.protocol.Limits;
import io.tickwell.protocol.TaskKey;
import io.tickwell.protocol.Times;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.AddTaskRequest.IfExists;
import io.tickwell.v1.BatchAddTasksRequest;
import io.tickwell.v1.BatchCancelTasksRequest;
import io.tickwell.v1.CancelTaskRequest;
import io.tickwell.v1.Firing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Callers that add, cancel and pull, and repeat each request until it is answered. */
final class SimulatedClients {
  private static final long RETRY_MICROS = 700 * World.MILLI;
  private static final ByteString LARGE = ByteString.copyFrom(new byte[150_000]);

  private final World world;
  private final SimulatedShard shard;
  private final Promises promises;
  private final List<String> queues;
  private final int ids;
  private final double largeShare;
  private final List<TaskKey> added = new ArrayList<>();
  private int requestIds;
  private int unanswered;

  SimulatedClients(World world, SimulatedShard shard, Promises promises, List<String> queues) {
    this.world = world;
    this.shard = shard;
    this.promises = promises;
    this.queues = queues;
    ids = world.pick(List.of(5, 40, 10_000));
    largeShare = world.chance(0.1) ? 0.05 : 0;
  }

  boolean areAnswered() {
    return unanswered == 0;
  }

  void add() {
    BatchAddTasksRequest.Builder batch =
        BatchAddTasksRequest.newBuilder().setRequestId("r" + requestIds++);
    int count = world.chance(0.02) ? 150 : 1 + world.random.nextInt(3);
    for (int i = 0; i < count; i++) {
      batch.addRequests(newTask());
    }
    batch.getRequestsList().forEach(task -> added.add(TaskKey.of(task.getQueue(), task.getId())));
    call(
        ShardRequest.newBuilder().setAdd(batch).build(),
        reply -> {
          for (int i = 0; i < count; i++) {
            promises.added(batch.getRequests(i), reply.getVerdicts(i));
          }
        });
  }

  /** Cancels a task that is likely to be near its due time, or one that a lost worker may have. */
  void cancel() {
    if (added.isEmpty()) {
      return;
    }
    TaskKey task = world.pick(someTasks());
    CancelTaskRequest cancel =
        CancelTaskRequest.newBuilder()
            .setQueue(task.queue())
            .setId(task.id())
            .setRequestId("r" + requestIds++)
            .build();
    call(
        ShardRequest.newBuilder()
            .setCancel(BatchCancelTasksRequest.newBuilder().addRequests(cancel))
            .build(),
        reply -> promises.cancelled(task, reply.getVerdicts(0)));
  }

  /** Pulls once. Whatever a lost reply held comes again when its hold ends. */
  void pull() {
    ShardRequest.Pull.Builder pull =
        ShardRequest.Pull.newBuilder()
            .setQueue(world.pick(queues))
            .setMaxTasks(3)
            .setMaxBytes(Limits.BATCH_BYTES)
            .setHoldMillis(2000);
    shard
        .believedLeader()
        .call(
            ShardRequest.newBuilder().setPull(pull).build(),
            reply -> reply.getFiringsList().forEach(this::handle));
  }

  void count(String queue, Consumer<ShardReply.QueueCounts> onCounts) {
    call(
        ShardRequest.newBuilder().setCountQueue(queue).build(),
        reply -> reply.getCountsList().forEach(onCounts));
  }

  private List<TaskKey> someTasks() {
    List<TaskKey> running = promises.running();
    return world.chance(0.2) && !running.isEmpty()
        ? running
        : added.subList(Math.max(0, added.size() - 20), added.size());
  }

  private void handle(Firing firing) {
    Promises.Run run = promises.started(firing);
    world.after(
        world.span(4 * World.SECOND),
        () -> {
          boolean succeeded = world.chance(0.8);
          run.end(succeeded);
          ShardRequest.Builder request = ShardRequest.newBuilder();
          if (succeeded) {
            request.getAckBuilder().addTokens(firing.getToken());
          } else {
            request.getFailBuilder().addTokens(firing.getToken());
          }
          call(request.build(), reply -> {});
        });
  }

  private AddTaskRequest newTask() {
    long delayMillis = world.pick(List.of(1L, 200L, 200L, 3000L, 8000L));
    AddTaskRequest.Builder task =
        AddTaskRequest.newBuilder()
            .setQueue(world.pick(queues))
            .setId("t" + world.random.nextInt(ids))
            .setIfExists(
                world.pick(
                    List.of(IfExists.FAIL, IfExists.KEEP, IfExists.REPLACE, IfExists.EXTEND)));
    if (world.chance(0.1)) {
      task.setDueTime(Times.timestamp(world.micros() / 1000 - world.random.nextLong(10_000)));
    } else {
      task.setDelay(Times.toProto(Duration.ofMillis(world.random.nextLong(delayMillis))));
    }
    int size = world.chance(largeShare) ? LARGE.size() : world.pick(List.of(0, 20, 700));
    return task.setData(LARGE.substring(0, size)).build();
  }

  private void call(ShardRequest request, Consumer<ShardReply> onFirstReply) {
    unanswered++;
    new Retrier(request, onFirstReply).attempt();
  }

  private final class Retrier {
    private final ShardRequest request;
    private final Consumer<ShardReply> onFirstReply;
    private ShardReply first;

    Retrier(ShardRequest request, Consumer<ShardReply> onFirstReply) {
      this.request = request;
      this.onFirstReply = onFirstReply;
    }

    void attempt() {
      if (first == null) {
        shard.believedLeader().call(request, this::answered);
        world.after(world.random.nextLong(1, RETRY_MICROS), this::attempt);
      }
    }

    private void answered(ShardReply reply) {
      if (first == null) {
        first = reply;
        unanswered--;
        onFirstReply.accept(reply);
      } else if (request.hasAdd() || request.hasCancel()) {
        assertThat(reply).as("a retried call gets the first answer").isEqualTo(first);
      }
    }
  }
}
