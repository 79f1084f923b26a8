package io.tickwell.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.tickwell.replica.rows.Formats;
import io.tickwell.replica.rows.Table;
import io.tickwell.server.leader.delivery.RetryPolicy;
import io.tickwell.server.leader.state.LeaderSettings;
import io.tickwell.stored.v1.TaskRecord;
import io.tickwell.v1.Task;
import java.util.List;
import java.util.function.Consumer;

/** One seed: a stretch of load and faults, then healing, after which all must come to rest. */
final class Simulation {
  private static final List<String> QUEUES = List.of("a", "b");
  private static final long FAULTY_MICROS = 25 * World.SECOND;
  private static final long PATIENCE_MICROS = 600 * World.SECOND;

  final Promises promises;

  private final World world;
  private final SimulatedShard shard;
  private final SimulatedClients clients;
  private final ListMultimap<String, SimulatedWorker> workers = ArrayListMultimap.create();

  Simulation(long seed, boolean traced) {
    world = new World(seed, traced);
    promises = new Promises(world);
    LeaderSettings settings =
        new LeaderSettings(
            world.pick(List.of(2_000L, 30_000L, 1L << 26)),
            1000,
            seed % 2 * 20_000,
            RetryPolicy.DEFAULTS);
    shard = new SimulatedShard(world, settings);
    clients = new SimulatedClients(world, shard, promises, QUEUES);
  }

  void run() {
    for (String queue : QUEUES) {
      for (int i = world.random.nextInt(3); i >= 0; i--) {
        world.after(world.span(8 * World.SECOND), () -> addWorker(queue));
      }
    }
    world.nowAndThen(world.pick(List.of(100, 600)) * World.MILLI, clients::add);
    world.nowAndThen(250 * World.MILLI, clients::cancel);
    startFaults();
    world.run(FAULTY_MICROS, () -> false);

    world.healed = true;
    world.trace("faults stop");
    assertThat(world.run(PATIENCE_MICROS, clients::areAnswered))
        .as("every call is answered")
        .isTrue();
    awaitRest();
    promises.checkAtRest();
    checkIdle();
  }

  private void startFaults() {
    world.nowAndThen(world.pick(List.of(1, 3, 20)) * World.SECOND, shard::failOver);
    world.nowAndThen(3 * World.SECOND, shard::stutter);
    world.nowAndThen(
        world.pick(List.of(200, 2000)) * World.MILLI,
        () -> withWorker(false, SimulatedWorker::breakStream));
    world.nowAndThen(8 * World.SECOND, () -> withWorker(true, SimulatedWorker::leave));
    // Half the seeds spare the workers, as only then is a second run ruled out.
    if (world.chance(0.5)) {
      world.nowAndThen(10 * World.SECOND, () -> withWorker(true, SimulatedWorker::die));
      world.nowAndThen(
          10 * World.SECOND,
          () ->
              withWorker(false, worker -> worker.freeze(world.random.nextLong(20 * World.SECOND))));
      if (world.chance(0.3)) {
        promises.excuseRepeats();
        world.nowAndThen(300 * World.MILLI, clients::pull);
      }
    }
  }

  private void addWorker(String queue) {
    workers.put(queue, new SimulatedWorker(world, shard, promises, queue));
  }

  private void withWorker(boolean replace, Consumer<SimulatedWorker> fault) {
    String queue = world.pick(QUEUES);
    if (workers.containsKey(queue)) {
      SimulatedWorker worker = world.pick(workers.get(queue));
      fault.accept(worker);
      if (replace) {
        workers.remove(queue, worker);
        world.after(world.span(5 * World.SECOND), () -> addWorker(queue));
      }
    }
  }

  private void awaitRest() {
    long end = world.micros() + PATIENCE_MICROS;
    while (!shard.committed.table(Table.HOLDS).isEmpty() || hasPendingRow()) {
      assertThat(world.micros()).as("every task finishes once faults stop").isLessThan(end);
      world.run(2 * World.SECOND, () -> false);
    }
    for (String queue : QUEUES) {
      clients.count(
          queue,
          counts ->
              assertThat(
                      List.of(
                          counts.getScheduled(),
                          counts.getFiring(),
                          counts.getDead(),
                          counts.getOldestOverdueMillis()))
                  .as("counts at rest")
                  .containsOnly(0L));
    }
    assertThat(world.run(PATIENCE_MICROS, clients::areAnswered)).isTrue();
    // Time for frozen workers and leaders to wake, and for lost sessions to be dropped.
    world.run(35 * World.SECOND, () -> false);
  }

  private boolean hasPendingRow() {
    return shard.committed.table(Table.TASKS).values().stream()
        .anyMatch(
            row -> Formats.parse(TaskRecord.parser(), row).getState() == Task.State.SCHEDULED);
  }

  private void checkIdle() {
    int entries = shard.entries();
    world.run(5 * World.SECOND, () -> false);
    assertThat(shard.entries()).as("an idle shard writes nothing").isEqualTo(entries);
  }
}
