package io.tickwell.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** One seed of a {@link Story} on several shards: load and faults, then healing, then rest. */
final class ClusterSimulation {
  private static final List<Function<SimulatedCluster, Story>> STORIES =
      List.of(LimitsStory::new, ControlsStory::new, SeriesStory::new, EndingsStory::new);

  private final World world;
  private final SimulatedCluster cluster;
  final Story story;

  ClusterSimulation(long seed, boolean traced) {
    world = new World(seed, traced);
    cluster = new SimulatedCluster(world, world.pick(List.of(1, 3, 3)));
    story = STORIES.get((int) (seed % STORIES.size())).apply(cluster);
    cluster.watch(Story.QUEUE, story);
  }

  void run() {
    story.prepare();
    boolean workersFail = world.chance(0.4);
    cluster.shards.forEach(shard -> startWorkersAndFaults(shard, workersFail));
    story.begin();
    world.run(20 * World.SECOND, () -> false);
    world.healed = true;
    world.trace("faults stop");
    cluster.awaitAnswers();
    story.windUp();
    cluster.awaitAnswers();
    for (int second = 0; cluster.pending(Story.QUEUE) > 0; second++) {
      assertThat(second).as("every task finishes once faults stop").isLessThan(600);
      world.run(World.SECOND, () -> false);
    }
    // Time for frozen workers and leaders to wake, and for lost sessions to be dropped.
    world.run(35 * World.SECOND, () -> false);
    cluster.checkCountsAgainstListings(Story.QUEUE);
    story.checkAtRest();
    cluster.checkCountsAgainstListings(Story.QUEUE);
    world.run(15 * World.SECOND, () -> false);
    int entries = entries();
    world.run(6 * World.SECOND, () -> false);
    assertThat(entries()).as("idle shards write nothing").isEqualTo(entries);
  }

  private int entries() {
    return cluster.shards.stream().mapToInt(SimulatedShard::entries).sum();
  }

  private void startWorkersAndFaults(SimulatedShard shard, boolean workersFail) {
    List<SimulatedWorker> workers = new ArrayList<>();
    Runnable addWorker = () -> workers.add(new SimulatedWorker(world, shard, story, Story.QUEUE));
    addWorker.run();
    world.after(world.span(8 * World.SECOND), addWorker);
    world.nowAndThen(world.pick(List.of(2, 5, 30)) * World.SECOND, shard::failOver);
    world.nowAndThen(4 * World.SECOND, shard::stutter);
    world.nowAndThen(2 * World.SECOND, () -> world.pick(workers).breakStream());
    if (workersFail) {
      world.nowAndThen(
          12 * World.SECOND,
          () -> {
            workers.remove(0).die();
            addWorker.run();
          });
      world.nowAndThen(
          15 * World.SECOND,
          () -> world.pick(workers).freeze(world.random.nextLong(15 * World.SECOND)));
    }
  }
}
