package io.tickwell.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.protocol.Times;
import io.tickwell.replica.rows.Table;
import io.tickwell.server.leader.delivery.RetryPolicy;
import io.tickwell.server.leader.state.LeaderSettings;
import io.tickwell.stored.v1.Verdict;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.AddTaskResponse;
import io.tickwell.v1.CancelTaskResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A sequence that random seeds seldom reach. */
class LostWorkerTest {
  private final World world = new World(1, false);
  private final Promises promises = new Promises(world);
  private final SimulatedShard shard =
      new SimulatedShard(world, new LeaderSettings(1 << 20, 1000, 0, RetryPolicy.DEFAULTS));

  @Test
  void aTaskReplacedWhileInDoubtIsMarkedWhenItsWorkerIsDropped() {
    world.healed = true;
    SimulatedWorker worker = new SimulatedWorker(world, shard, promises, "q");
    add(Duration.ofSeconds(1));
    assertThat(world.run(5 * World.SECOND, () -> !promises.running().isEmpty())).isTrue();
    worker.die();
    shard.failOver();
    world.run(2 * World.SECOND, () -> false);

    assertThat(add(Duration.ofHours(1)).getAdded()).isEqualTo(AddTaskResponse.Outcome.REPLACED);
    world.run(20 * World.SECOND, () -> false);

    assertThat(shard.committed.table(Table.HOLDS)).isEmpty();
    ShardRequest.Builder cancel = ShardRequest.newBuilder();
    cancel.getCancelBuilder().addRequestsBuilder().setQueue("q").setId("t");
    assertThat(call(cancel).getCancelled()).isEqualTo(CancelTaskResponse.Outcome.ALREADY_FIRING);
  }

  private Verdict add(Duration delay) {
    ShardRequest.Builder add = ShardRequest.newBuilder();
    add.getAddBuilder()
        .addRequestsBuilder()
        .setQueue("q")
        .setId("t")
        .setDelay(Times.toProto(delay))
        .setIfExists(AddTaskRequest.IfExists.REPLACE);
    return call(add);
  }

  private Verdict call(ShardRequest.Builder request) {
    List<Verdict> verdicts = new ArrayList<>();
    shard.believedLeader().call(request.build(), reply -> verdicts.addAll(reply.getVerdictsList()));
    assertThat(world.run(World.SECOND, () -> !verdicts.isEmpty())).isTrue();
    return verdicts.get(0);
  }
}
