package io.tickwell.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.protocol.Times;
import io.tickwell.replica.rows.Formats;
import io.tickwell.replica.rows.Table;
import io.tickwell.stored.v1.TaskRecord;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.Firing;
import io.tickwell.v1.QueueSettings;
import io.tickwell.v1.Task;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Pause, purge and delete take hold on every shard by the time that they answer, and touch no later
 * task.
 */
final class ControlsStory extends Story {
  /** Confirmed tasks, with their due times. */
  private final Map<String, Long> due = new HashMap<>();

  private final Set<String> mustRun = new HashSet<>();
  private final Set<String> mustNotRun = new HashSet<>();
  private long pausedAt = Long.MAX_VALUE;
  private int removals;
  private boolean changing;

  ControlsStory(SimulatedCluster cluster) {
    super(cluster);
  }

  @Override
  void begin() {
    world.nowAndThen(80 * World.MILLI, this::add);
    world.nowAndThen(
        1500 * World.MILLI,
        () -> {
          if (!changing) {
            changing = true;
            if (world.chance(0.6)) {
              pause(pausedAt == Long.MAX_VALUE);
            } else {
              remove(world.chance(0.4));
            }
          }
        });
  }

  @Override
  void windUp() {
    pause(false);
  }

  @Override
  void check(Firing firing) {
    assertThat(Times.millis(firing.getDueTime()))
        .as("%s fell due in a pause", firing.getId())
        .isLessThanOrEqualTo(pausedAt);
    assertThat(mustNotRun.contains(firing.getId())).as("%s was purged", firing.getId()).isFalse();
  }

  @Override
  void checkAtRest() {
    assertThat(succeeded.keySet()).containsAll(mustRun);
    remove(true);
    cluster.awaitAnswers();
    assertThat(cluster.list(QUEUE, Task.State.DONE)).isEmpty();
    world.run(5 * World.SECOND, () -> false);
    for (SimulatedShard shard : cluster.shards) {
      assertThat(shard.committed.table(Table.TASKS).values())
          .as("purged rows are swept")
          .noneMatch(
              row -> Formats.parse(TaskRecord.parser(), row).getState() == Task.State.SCHEDULED);
    }
  }

  private void add() {
    AddTaskRequest.Builder task = newTask(world.random.nextLong(4000));
    if (world.chance(0.3)) {
      task.setExpireAfter(span(3_600_000));
    }
    int before = removals;
    cluster.add(
        task,
        verdict -> {
          due.put(task.getId(), verdict.getDueTime());
          if (removals == before && before % 2 == 0) {
            mustRun.add(task.getId());
          }
        });
  }

  private void pause(boolean paused) {
    pausedAt = paused ? pausedAt : Long.MAX_VALUE;
    cluster.update(
        QUEUE,
        QueueSettings.newBuilder().setPaused(paused),
        List.of("paused"),
        () -> {
          world.trace("paused: %s", paused);
          pausedAt = paused ? cluster.millis() : Long.MAX_VALUE;
          changing = false;
        });
  }

  /** The count of removals is odd while one is under way. */
  private void remove(boolean delete) {
    removals++;
    mustRun.clear();
    pausedAt = delete ? Long.MAX_VALUE : pausedAt;
    Set<String> older = Set.copyOf(due.keySet());
    ShardRequest.Propose.Builder proposal = ShardRequest.Propose.newBuilder();
    cluster.propose(
        QUEUE,
        delete ? proposal.setDelete(true) : proposal.setPurge(true),
        () -> {
          world.trace("removed");
          older.stream()
              .filter(id -> due.get(id) > Math.min(pausedAt, cluster.millis()))
              .forEach(mustNotRun::add);
          removals++;
          changing = false;
        });
  }
}
