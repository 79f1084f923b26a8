package io.tickwell.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.Error;
import io.tickwell.v1.Firing;
import io.tickwell.v1.QueueSettings;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The three limits hold across the shards, with workers or a webhook, and starve no task. */
final class LimitsStory extends Story {
  private final int inFlight = world.pick(List.of(0, 1, 2, 7));
  private final int cap = world.pick(List.of(1, 10, 25));
  private final int rate = world.pick(List.of(0, 3, 40));
  private final Set<String> accepted = new HashSet<>();
  private long begun;

  LimitsStory(SimulatedCluster cluster) {
    super(cluster);
  }

  @Override
  void prepare() {
    QueueSettings.Builder settings =
        QueueSettings.newBuilder().setMaxInFlight(inFlight).setMaxPending(cap).setRate(rate);
    if (world.chance(0.3)) {
      settings
          .getWebhookBuilder()
          .setUrl("http://localhost/")
          .addSecrets("whsec_" + "A".repeat(32));
    }
    set(settings);
  }

  @Override
  void begin() {
    begun = cluster.millis();
    world.nowAndThen(100 * World.MILLI, () -> add(world.random.nextLong(500)));
  }

  @Override
  void check(Firing firing) {
    if (inFlight > 0 && !repeatsExcused) {
      assertThat(running.size()).as("firings in flight").isLessThanOrEqualTo(inFlight);
    }
    // Each new leader may take the present turn again.
    int spare = cluster.shards.stream().mapToInt(shard -> 2 + shard.elections()).sum();
    if (rate > 0) {
      assertThat((long) runs)
          .as("firings so far")
          .isLessThanOrEqualTo((cluster.millis() - begun) * rate / 1000 + spare);
    }
  }

  @Override
  void checkAtRest() {
    assertThat(succeeded.keySet()).isEqualTo(accepted);
    accepted.clear();
    for (int i = 0; i < cap + 3; i++) {
      add(3_600_000);
      cluster.awaitAnswers();
    }
    assertThat(accepted).as("the cap is exact").hasSize(cap);
  }

  private void add(long dueInMillis) {
    AddTaskRequest.Builder task = newTask(dueInMillis);
    cluster.add(
        task,
        verdict -> {
          assertThat(cluster.pending(QUEUE)).as("pending tasks").isLessThanOrEqualTo(cap);
          if (verdict.hasAdded()) {
            accepted.add(task.getId());
          } else {
            assertThat(verdict.getRefused()).isEqualTo(Error.Code.RESOURCE_EXHAUSTED);
          }
        });
  }
}
