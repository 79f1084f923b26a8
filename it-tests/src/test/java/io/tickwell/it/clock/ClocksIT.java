package io.tickwell.it.clock;

import static io.tickwell.it.fixture.Refusals.assertRefused;
import static io.tickwell.it.fixture.Requests.after;
import static io.tickwell.it.fixture.Requests.at;
import static io.tickwell.it.fixture.Requests.ids;
import static io.tickwell.it.fixture.Requests.later;
import static io.tickwell.it.fixture.Requests.newQueue;
import static io.tickwell.it.fixture.Requests.now;
import static io.tickwell.it.process.Patience.await;
import static io.tickwell.it.process.Patience.sleepUntil;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Timestamp;
import io.grpc.Status;
import io.tickwell.client.AddResult;
import io.tickwell.client.Task;
import io.tickwell.client.Tickwell;
import io.tickwell.it.fixture.Api;
import io.tickwell.it.fixture.Recorder;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.it.process.Command;
import io.tickwell.it.scenarios.SideBySide;
import io.tickwell.protocol.Times;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Wrong clocks, steps and pauses. This JVM's clock is the true one. */
class ClocksIT {
  private static final String ODD = "n3";
  private static final String LONE = "n1";
  private static final Duration YEAR = ofDays(365);
  private static final Duration MINUTE = ofMinutes(1);

  /** Longer than a step takes to be adopted, had it been the majority's. */
  private static final Duration PAST_ADOPTION = ofSeconds(6);

  /** Far less than any of the errors, and far more than a busy machine adds. */
  private static final Duration ROUGHLY = ofSeconds(20);

  @TestFactory
  List<DynamicTest> clocks() {
    return new SideBySide()
        .run("one clock of three is wrong", this::oneWrongClockIsIgnoredAndShown)
        .run("the only clock steps back and returns", this::aLoneNodeFollowsItsClockBothWays)
        .run("a long pause", this::aLongPauseDropsAndRepeatsNothing)
        .tests();
  }

  private void oneWrongClockIsIgnoredAndShown() throws IOException {
    WallClocks clocks = new WallClocks("wrong-clock", 3);
    clocks.set(ODD, YEAR);
    try (clocks;
        TestCluster cluster = clocks.startCluster()) {
      assertIgnored(cluster, YEAR, ofSeconds(1));
      assertThat(statusOfTheOddNode(cluster)).containsPattern("36[45]d\\w* ahead");

      clocks.set(ODD, YEAR.negated());
      assertIgnored(cluster, YEAR.negated(), ofSeconds(1));
      assertThat(statusOfTheOddNode(cluster)).containsPattern("36[45]d\\w* behind");

      clocks.set(ODD, MINUTE.negated());
      assertIgnored(cluster, MINUTE.negated(), ofSeconds(1));

      clocks.set(ODD, MINUTE);
      assertIgnored(cluster, MINUTE, PAST_ADOPTION);
    }
  }

  private void aLoneNodeFollowsItsClockBothWays() throws IOException {
    WallClocks clocks = new WallClocks("stepped-clock", 1);
    String queue = newQueue();
    try (clocks;
        TestCluster cluster = clocks.startCluster();
        Recorder worker = new Recorder(cluster, queue)) {
      Api api = cluster.api();
      api.add(now(queue, "before"));
      worker.assertFires(List.of("before"), 0);
      long term = api.cluster().getShards(0).getTerm();

      clocks.set(LONE, ofHours(-1));
      await("the step to be adopted")
          .pollInterval(ofMillis(250))
          .until(() -> errorOfClusterTime(api), error -> error.compareTo(ofMinutes(-59)) < 0);
      api.add(at(queue, "an hour ahead", Instant.now()));
      api.add(after(queue, "meanwhile", ofMillis(200)));
      worker.assertFires(List.of("before", "meanwhile"), 1);

      clocks.set(LONE, Duration.ZERO);
      worker.assertFires(List.of("before", "meanwhile", "an hour ahead"), 0);
      assertThat(errorOfClusterTime(api)).isCloseTo(Duration.ZERO, ROUGHLY);
      assertRefused(Status.Code.ALREADY_EXISTS, () -> api.add(now(queue, "meanwhile")));
      assertThat(api.cluster().getShards(0).getTerm()).isEqualTo(term);
    }
  }

  /** The pause outlasts the session timeout, though it is not the worker that is silent. */
  private void aLongPauseDropsAndRepeatsNothing() {
    String queue = newQueue();
    List<String> ids = ids("task", 10_000);
    Random random = new Random(1);
    try (TestCluster cluster = TestCluster.start("long-pause", 1, TestCluster.SMALL_HEAP);
        Recorder worker = new Recorder(cluster, queue)) {
      cluster.api().addAll(ids, id -> after(queue, id, ofMillis(random.nextInt(15_000))));
      await("the first firings").until(() -> worker.count() > 0);

      cluster.freeze(LONE);
      sleepUntil(Instant.now().plusSeconds(13));
      cluster.thaw(LONE);

      worker.assertFires(ids, 0);
    }
  }

  /** Fires tasks on every shard, and so on the one that the odd node leads, for this long. */
  private static void assertIgnored(TestCluster cluster, Duration error, Duration span) {
    for (String viewer : cluster.ids()) {
      await(viewer + " to see the error")
          .untilAsserted(
              () ->
                  assertThat(cluster.api(viewer).cluster().getNodesList())
                      .allSatisfy(
                          node ->
                              assertThat(Times.toJava(node.getClockOffset()))
                                  .isCloseTo(
                                      node.getId().equals(ODD) ? error : Duration.ZERO, ROUGHLY)));
    }
    cluster.heal();
    String queue = newQueue();
    List<String> ids = ids("task", 200);
    Random random = new Random(2);
    try (Tickwell tickwell = Tickwell.connect(cluster.address(ODD));
        Recorder worker = new Recorder(cluster, queue)) {
      Instant start = Instant.now();
      List<AddResult> added =
          tickwell
              .queue(queue)
              .addAll(
                  ids.stream()
                      .map(id -> Task.withId(id).in(ofMillis(random.nextLong(span.toMillis()))))
                      .toList());
      assertThat(added)
          .allSatisfy(
              result ->
                  assertThat(result.dueTime())
                      .isBetween(start.minus(ROUGHLY), Instant.now().plus(ROUGHLY)));
      worker.assertFires(ids, 0);
      assertThat(Instant.now())
          .as("the end, had the clock delayed it")
          .isBefore(start.plus(MINUTE));
    }
  }

  private static String statusOfTheOddNode(TestCluster cluster) {
    String status =
        Command.tickwell("cluster", "status", "--server", cluster.address("n1")).output();
    return status.lines().filter(line -> line.startsWith(ODD)).findFirst().orElse(status);
  }

  private static Duration errorOfClusterTime(Api api) {
    Timestamp created =
        api.add(later("clock-readings", UUID.randomUUID().toString())).getTask().getCreateTime();
    return Duration.between(Instant.now(), Times.instant(created));
  }
}
