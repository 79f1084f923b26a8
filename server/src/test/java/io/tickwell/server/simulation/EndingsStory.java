package io.tickwell.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.Firing;
import io.tickwell.v1.QueueSettings;
import io.tickwell.v1.Task;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A task that was postponed has not run, a late one expires, and a dead one can be revived. */
final class EndingsStory extends Story {
  private static final long POSTPONED_MILLIS = 40_000;

  private final List<String> plain = new ArrayList<>();
  private final Set<String> expiring = new HashSet<>();
  private final Map<String, Long> postponed = new HashMap<>();

  EndingsStory(SimulatedCluster cluster) {
    super(cluster);
  }

  @Override
  void prepare() {
    set(QueueSettings.newBuilder().setMaxAttempts(world.pick(List.of(1, 2))));
  }

  @Override
  void begin() {
    world.nowAndThen(100 * World.MILLI, this::add);
    world.nowAndThen(200 * World.MILLI, this::postpone);
    world.nowAndThen(6 * World.SECOND, this::retryDead);
  }

  @Override
  void check(Firing firing) {
    assertThat(cluster.millis())
        .as("%s was postponed", firing.getId())
        .isGreaterThanOrEqualTo(postponed.getOrDefault(firing.getId(), 0L));
  }

  @Override
  void checkAtRest() {
    retryDead();
    cluster.awaitAnswers();
    assertThat(world.run(60 * World.SECOND, () -> cluster.pending(QUEUE) == 0)).isTrue();
    assertThat(succeeded.keySet()).containsAll(plain);
    List<String> expired = cluster.list(QUEUE, Task.State.EXPIRED);
    assertThat(expiring)
        .containsAll(expired)
        .allMatch(id -> succeeded.containsKey(id) || expired.contains(id));
    if (!repeatsExcused) {
      assertThat(expired).noneMatch(succeeded::containsKey);
    }
    assertThat(cluster.list(QUEUE, Task.State.DONE))
        .hasSize(plain.size() + expiring.size() - expired.size());
  }

  private void add() {
    AddTaskRequest.Builder task = newTask(world.random.nextLong(1000));
    if (world.chance(0.4)) {
      task.setExpireAfter(span(world.pick(List.of(1, 200, 3000))));
      // Reading a task expires it, if it is late.
      ShardRequest.Builder get = ShardRequest.newBuilder();
      get.getGetBuilder().addRequestsBuilder().setQueue(QUEUE).setId(task.getId());
      world.after(
          world.random.nextLong(2 * World.SECOND),
          () -> cluster.decide(task.getId(), get, verdict -> {}));
    }
    cluster.add(task, verdict -> (task.hasExpireAfter() ? expiring : plain).add(task.getId()));
  }

  private void postpone() {
    if (plain.isEmpty()) {
      return;
    }
    String id = world.pick(plain.subList(Math.max(0, plain.size() - 10), plain.size()));
    ShardRequest.Builder request = ShardRequest.newBuilder();
    request
        .getRescheduleBuilder()
        .setQueue(QUEUE)
        .setId(id)
        .setDelay(span(POSTPONED_MILLIS))
        .setRequestId(cluster.requestId());
    cluster.decide(
        id,
        request,
        verdict -> {
          if (!verdict.hasRefused() && cluster.millis() < verdict.getDueTime()) {
            world.trace("postponed %s", id);
            assertThat(running.contains(id) || succeeded.containsKey(id))
                .as("%s ran, and was postponed", id)
                .isFalse();
            postponed.merge(id, verdict.getDueTime(), Math::max);
          }
        });
  }

  private void retryDead() {
    ShardRequest.Builder request = ShardRequest.newBuilder();
    request.getClearDeadBuilder().setQueue(QUEUE).setRetry(true).setRequestId(cluster.requestId());
    for (int shard = 0; shard < cluster.shards.size(); shard++) {
      cluster.call(shard, request, reply -> {});
    }
  }
}
