package io.tickwell.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.protocol.TaskKey;
import io.tickwell.protocol.Times;
import io.tickwell.replica.rows.IndexSlot;
import io.tickwell.replica.rows.RowBatch;
import io.tickwell.replica.rows.Table;
import io.tickwell.stored.v1.LogEntry;
import io.tickwell.stored.v1.QueueRecord;
import io.tickwell.stored.v1.TaskRecord;
import io.tickwell.stored.v1.Verdict;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.Firing;
import io.tickwell.v1.QueueSettings;
import io.tickwell.v1.Task;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Cases that need simulated time, but no faults. */
class DirectedTest {
  private final World world = new World(1, false);
  private final SimulatedCluster cluster = new SimulatedCluster(world, 3);
  private final List<Firing> firings = new ArrayList<>();

  @BeforeEach
  void watch() {
    world.healed = true;
    cluster.watch(
        "q",
        new Witness() {
          @Override
          public Handling started(Firing firing) {
            firings.add(firing);
            return success -> {};
          }

          @Override
          public void excuseRepeats() {}
        });
  }

  @Test
  void oneAtATimeStillReachesItsRate() {
    QueueSettings.Builder settings = QueueSettings.newBuilder().setRate(3).setMaxInFlight(1);
    settings.getWebhookBuilder().setUrl("http://localhost/").addSecrets("whsec_" + "A".repeat(32));
    cluster.update("q", settings, List.of(), () -> {});
    cluster.awaitAnswers();
    for (int i = 0; i < 300; i++) {
      cluster.add(task("q", "t" + i, 0), verdict -> {});
    }
    world.run(30 * World.SECOND, () -> false);
    assertThat(firings.size()).isBetween(80, 94);
  }

  @Test
  void aQueueThatIsStuckAtItsLimitCostsFewEntries() {
    cluster.update("q", QueueSettings.newBuilder().setMaxInFlight(1), List.of(), () -> {});
    for (int i = 0; i < 30; i++) {
      cluster.add(task("q", "t" + i, 0), verdict -> {});
    }
    cluster.awaitAnswers();
    ShardRequest.Builder pull = ShardRequest.newBuilder();
    pull.getPullBuilder().setQueue("q").setMaxTasks(1).setMaxBytes(1000).setHoldMillis(3_600_000);
    for (int shard = 0; shard < 3; shard++) {
      cluster.call(shard, pull, reply -> firings.addAll(reply.getFiringsList()));
    }
    world.run(12 * World.SECOND, () -> false);
    int before = cluster.shards.get(0).entries();
    world.run(16 * World.SECOND, () -> false);
    assertThat(firings).hasSize(1);
    assertThat(cluster.shards.get(0).entries() - before).isLessThan(15);
  }

  @Test
  void largeTasksThatExpireHoldUpNoCall() {
    String payload = "x".repeat(250_000);
    for (int i = 0; i < 300; i++) {
      cluster.add(
          task("large", "t" + i, 0)
              .setDueTime(Times.timestamp(cluster.millis() + 20_000))
              .setText(payload)
              .setExpireAfter(Story.span(1)),
          verdict -> {});
    }
    cluster.awaitAnswers();
    assertThat(world.run(30 * World.SECOND, () -> cluster.pending("large") < 300)).isTrue();
    cluster.add(task("q", "t1", 1000), verdict -> {});
    cluster.awaitAnswers();
    assertThat(cluster.pending("large")).as("tasks still to expire").isGreaterThan(150);
  }

  @Test
  void aSeriesWhoseZoneThisNodeLacksDiesWithThatCause() {
    SimulatedShard shard = cluster.shards.get(cluster.shardOf("t"));
    TaskRecord.Builder record =
        TaskRecord.newBuilder()
            .setGeneration(1)
            .setState(Task.State.SCHEDULED)
            .setDueTime(1)
            .setExpireAfter(1);
    record.getRecurrenceBuilder().getCronBuilder().setExpression("@daily").setZone("Mars/Olympus");
    RowBatch rows = new RowBatch();
    rows.write(
        Table.TASKS.key(TaskKey.of("q", "t")),
        record.build(),
        IndexSlot.ABSENT,
        IndexSlot.pending(1),
        0);
    rows.put(Table.QUEUES.key("q"), QueueRecord.newBuilder().setName("q").setPending(1).build());
    shard.append(
        shard.newestLeader(),
        LogEntry.newBuilder()
            .setEpoch(shard.newestLeader().epoch)
            .setSequence(1)
            .setLastGeneration(1)
            .setWrites(rows.build())
            .build());
    shard.newestLeader().stop();
    world.run(World.SECOND, () -> false);
    shard.failOver();

    ShardRequest.Builder get = ShardRequest.newBuilder().setShowTasks(true);
    get.getGetBuilder().addRequestsBuilder().setQueue("q").setId("t");
    List<Verdict> found = new ArrayList<>();
    cluster.decide("t", get, found::add);
    cluster.awaitAnswers();
    assertThat(found.get(0).getState()).isEqualTo(Task.State.DEAD);
    assertThat(found.get(0).getRecord().getLastError()).contains("cron.zone");
  }

  private static AddTaskRequest.Builder task(String queue, String id, long delayMillis) {
    return AddTaskRequest.newBuilder().setQueue(queue).setId(id).setDelay(Story.span(delayMillis));
  }
}
