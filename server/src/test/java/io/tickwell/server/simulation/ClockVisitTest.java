package io.tickwell.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.protocol.Times;
import io.tickwell.server.leader.delivery.RetryPolicy;
import io.tickwell.server.leader.state.LeaderSettings;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.Firing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A series under a cluster clock that steps away and comes back. */
class ClockVisitTest implements Witness {
  private static final long HOUR = 3600 * World.SECOND;

  private final World world = new World(1, false);
  private final SimulatedShard shard =
      new SimulatedShard(world, new LeaderSettings(1 << 20, 1000, 0, RetryPolicy.DEFAULTS));
  private final List<Firing> firings = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(strings = {"ONCE", "SKIP"})
  void aVisitToNextYearDoesNotLeaveItThere(AddTaskRequest.Missed missed) {
    start(missed, 30);
    step(365 * 24 * HOUR);
    assertThat(Times.millis(Iterables.getLast(firings).getDueTime()))
        .isGreaterThan((world.micros() + HOUR) / 1000);
    step(0);
    assertFiresOnTime();
  }

  @Test
  void anHourThatComesAgainRepeatsNothing() {
    start(AddTaskRequest.Missed.ONCE, 30);
    // It has by now gone on past the hour without a leap of its own.
    world.run(2 * HOUR, () -> false);
    step(-HOUR);
    step(0);
    assertFiresOnTime();
    assertThat(firings.stream().map(Firing::getDueTime).toList()).doesNotHaveDuplicates();
  }

  @Override
  public Handling started(Firing firing) {
    firings.add(firing);
    return success -> {};
  }

  @Override
  public void excuseRepeats() {}

  private void start(AddTaskRequest.Missed missed, int seconds) {
    world.healed = true;
    new SimulatedWorker(world, shard, this, "q");
    ShardRequest.Builder add = ShardRequest.newBuilder();
    add.getAddBuilder()
        .addRequestsBuilder()
        .setQueue("q")
        .setId("t")
        .setInterval(Times.toProto(Duration.ofSeconds(5)))
        .setMissed(missed);
    shard.believedLeader().call(add.build(), reply -> {});
    world.run(seconds * World.SECOND, () -> false);
  }

  private void step(long error) {
    SimulatedLeader old = shard.newestLeader();
    world.clockError = error;
    shard.failOver();
    old.stop();
    world.run(30 * World.SECOND, () -> false);
  }

  private void assertFiresOnTime() {
    int before = firings.size();
    world.run(20 * World.SECOND, () -> false);
    assertThat(firings).hasSize(before + 4);
    assertThat(world.micros() / 1000 - Times.millis(Iterables.getLast(firings).getDueTime()))
        .isBetween(0L, 5100L);
    assertThat(firings.stream().map(Firing::getFiringId).toList()).doesNotHaveDuplicates();
  }
}
