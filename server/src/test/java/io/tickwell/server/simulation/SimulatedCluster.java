package io.tickwell.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.peer.v1.ShardReply;
import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.replica.rows.Formats;
import io.tickwell.replica.rows.Table;
import io.tickwell.server.leader.control.Errands;
import io.tickwell.server.leader.delivery.RetryPolicy;
import io.tickwell.server.leader.state.Arc;
import io.tickwell.server.leader.state.LeaderSettings;
import io.tickwell.server.shard.Placement;
import io.tickwell.stored.v1.Position;
import io.tickwell.stored.v1.QueueRecord;
import io.tickwell.stored.v1.Verdict;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.Firing;
import io.tickwell.v1.QueueSettings;
import io.tickwell.v1.Task;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Several shards with their workers and a webhook's endpoint, and calls that are repeated until
 * they are answered.
 */
final class SimulatedCluster {
  final World world;
  final List<SimulatedShard> shards = new ArrayList<>();
  private final Map<String, Witness> witnesses = new HashMap<>();
  private int requestIds;
  private int unanswered;

  SimulatedCluster(World world, int count) {
    this.world = world;

    Errands errands = new Errands(IntStream.range(0, count).boxed().toList(), this::errand);
    LeaderSettings settings =
        new LeaderSettings(
            world.pick(List.of(4_000L, 1L << 26)),
            1000,
            world.pick(List.of(0, 20_000)),
            RetryPolicy.DEFAULTS);
    for (int i = 0; i < count; i++) {
      shards.add(
          new SimulatedShard(
              world,
              settings,
              new Placement(
                  new Arc((double) i / count, 1.0 / count),
                  errands,
                  (webhook, firing, ended) -> post(firing, ended))));
    }
  }

  boolean areAnswered() {
    return unanswered == 0;
  }

  String requestId() {
    return "r" + requestIds++;
  }

  long millis() {
    return world.micros() / 1000;
  }

  void watch(String queue, Witness witness) {
    witnesses.put(queue, witness);
  }

  int shardOf(String id) {
    return Math.floorMod(id.hashCode(), shards.size());
  }

  void add(AddTaskRequest.Builder task, Consumer<Verdict> then) {
    ShardRequest.Builder request = ShardRequest.newBuilder();
    request.getAddBuilder().addRequests(task).setRequestId(requestId());
    decide(task.getId(), request, then);
  }

  void decide(String id, ShardRequest.Builder request, Consumer<Verdict> then) {
    call(shardOf(id), request, reply -> then.accept(reply.getVerdicts(0)));
  }

  void update(String queue, QueueSettings.Builder settings, List<String> paths, Runnable then) {
    ShardRequest.Propose.Builder proposal = ShardRequest.Propose.newBuilder();
    proposal.getUpdateBuilder().setSettings(settings).getUpdateMaskBuilder().addAllPaths(paths);
    propose(queue, proposal, then);
  }

  void propose(String queue, ShardRequest.Propose.Builder proposal, Runnable then) {
    call(
        0,
        ShardRequest.newBuilder().setPropose(proposal.setQueue(queue).setRequestId(requestId())),
        reply -> {
          assertThat(reply.getRefusal().getMessage()).isEmpty();
          then.run();
        });
  }

  void call(int shard, ShardRequest.Builder builder, Consumer<ShardReply> then) {
    CompletableFuture<ShardReply> first = new CompletableFuture<>();
    unanswered++;
    attempt(
        builder.setShard(shard).build(),
        first,
        reply -> {
          unanswered--;
          then.accept(reply);
        });
  }

  void awaitAnswers() {
    assertThat(world.run(600 * World.SECOND, this::areAnswered))
        .as("every call is answered")
        .isTrue();
  }

  /** The scheduled and firing tasks of a queue, by what has committed. */
  long pending(String queue) {
    return shards.stream()
        .map(shard -> shard.committed.get(Table.QUEUES.key(queue)))
        .filter(Objects::nonNull)
        .mapToLong(row -> Formats.parse(QueueRecord.parser(), row).getPending())
        .sum();
  }

  /** Lists a queue's tasks of one state in small pages. */
  List<String> list(String queue, Task.State state) {
    List<String> ids = new ArrayList<>();
    for (int shard = 0; shard < shards.size(); shard++) {
      list(shard, queue, state, Position.getDefaultInstance(), ids);
    }
    awaitAnswers();
    assertThat(ids).doesNotHaveDuplicates();
    return ids;
  }

  void checkCountsAgainstListings(String queue) {
    List<ShardReply.QueueCounts> counts = new ArrayList<>();
    for (int shard = 0; shard < shards.size(); shard++) {
      call(
          shard,
          ShardRequest.newBuilder().setCountQueue(queue),
          reply -> counts.addAll(reply.getCountsList()));
    }
    awaitAnswers();
    assertThat(list(queue, Task.State.SCHEDULED))
        .hasSize(counts.stream().mapToInt(each -> (int) each.getScheduled()).sum());
    assertThat(list(queue, Task.State.FIRING))
        .hasSize(counts.stream().mapToInt(each -> (int) each.getFiring()).sum());
    assertThat(list(queue, Task.State.DEAD))
        .hasSize(counts.stream().mapToInt(each -> (int) each.getDead()).sum());
  }

  private void list(int shard, String queue, Task.State state, Position from, List<String> ids) {
    ShardRequest.Builder request = ShardRequest.newBuilder();
    request
        .getListBuilder()
        .setFrom(from)
        .getRequestBuilder()
        .setQueue(queue)
        .setState(state)
        .setPageSize(7);
    call(
        shard,
        request,
        reply -> {
          assertThat(reply.getListedList())
              .map(listed -> listed.getVerdict().getDueTime())
              .isSorted()
              .allMatch(due -> due >= from.getTime());
          reply.getListedList().forEach(listed -> ids.add(listed.getId()));
          if (reply.hasNext()) {
            list(shard, queue, state, reply.getNext(), ids);
          }
        });
  }

  private void attempt(
      ShardRequest request, CompletableFuture<ShardReply> first, Consumer<ShardReply> then) {
    if (!first.isDone()) {
      shards
          .get(request.getShard())
          .believedLeader()
          .call(
              request,
              reply -> {
                if (first.complete(reply)) {
                  then.accept(reply);
                } else if (request.hasAdd()
                    || request.hasReschedule()
                    || request.hasPropose()
                    || request.hasClearDead()) {
                  assertThat(reply)
                      .as("a retried call gets the first answer")
                      .isEqualTo(first.join());
                }
              });
      world.after(
          world.random.nextLong(1, 1500 * World.MILLI), () -> attempt(request, first, then));
    }
  }

  private CompletableFuture<ShardReply> errand(ShardRequest request) {
    CompletableFuture<ShardReply> reply = new CompletableFuture<>();
    for (int copies = !world.healed && world.chance(0.2) ? 2 : 1; copies > 0; copies--) {
      shards.get(request.getShard()).believedLeader().call(request, reply::complete);
    }
    world.after(World.SECOND, () -> reply.completeExceptionally(new TimeoutException()));
    return reply;
  }

  private void post(Firing firing, Runnable ended) {
    Witness.Handling run = witnesses.get(firing.getQueue()).started(firing);
    world.after(
        world.span(500 * World.MILLI),
        () -> {
          boolean success = world.healed || world.chance(0.8);
          run.end(success);
          ended.run();
          ShardRequest.Builder request = ShardRequest.newBuilder();
          if (success) {
            request.getAckBuilder().addTokens(firing.getToken());
          } else {
            request.getFailBuilder().addTokens(firing.getToken());
          }
          call(shardOf(firing.getId()), request, reply -> {});
        });
  }
}
