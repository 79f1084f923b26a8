package io.tickwell.it.cluster;

import static io.tickwell.it.fixture.Refusals.onceAvailable;
import static io.tickwell.it.fixture.Requests.ids;
import static io.tickwell.it.fixture.Requests.later;
import static io.tickwell.it.fixture.Requests.newQueue;
import static io.tickwell.it.fixture.Requests.now;
import static io.tickwell.it.process.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.google.protobuf.ByteString;
import io.tickwell.it.fixture.Api;
import io.tickwell.it.fixture.RaftFiles;
import io.tickwell.it.fixture.Recorder;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.AddTaskResponse;
import io.tickwell.v1.BatchGetTasksResponse;
import io.tickwell.v1.Task;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Writes until the logs are purged, so that only snapshots hold the first tasks. */
class SnapshotIT {
  private static final int SHARDS = 3;
  private static final int PAYLOAD_BYTES = 16 * 1024;
  private static final int MOST_ROUNDS = 400;
  private static final String LAGGARD = "n3";
  private static final List<String> EARLY = ids("early", 90);
  private static final List<String> CANCELLED = ids("cancelled", 90);

  @AutoClose
  private final TestCluster cluster = TestCluster.start("snapshot", SHARDS, TestCluster.SMALL_HEAP);

  private final String queue = newQueue();
  private final String ballast = newQueue();
  private int ballastTasks;

  @Test
  void aLaggingFollowerAndARestartedClusterRecoverFromSnapshots() {
    Api api = cluster.api();
    api.addAll(CANCELLED, id -> now(queue, id));
    cluster.kill(LAGGARD);
    await("two nodes to serve every shard")
        .until(
            () ->
                onceAvailable(() -> api.getAll(queue, CANCELLED)).stream()
                    .noneMatch(BatchGetTasksResponse.Result::hasError));
    api.cancelAll(queue, CANCELLED);
    List<AddTaskResponse> answers = EARLY.stream().map(id -> api.add(earlyTask(id))).toList();

    List<String> purged = writeUntilEveryShardPurgesItsLog();

    cluster.heal();
    assertThat(purged).allMatch(new RaftFiles(cluster.data(LAGGARD))::hasSnapshot);
    // The laggard now leads a shard, so its copy gives a third of these answers.
    assertNothingIsMissing(answers);

    cluster.killAll();
    cluster.heal();
    assertNothingIsMissing(answers);
    try (Recorder worker = new Recorder(cluster, queue)) {
      worker.assertFires(EARLY, 0);
    }
  }

  /** Gives the groups in which both live nodes have dropped all that they had logged before. */
  private List<String> writeUntilEveryShardPurgesItsLog() {
    List<RaftFiles> live =
        cluster.others(LAGGARD).stream().map(cluster::data).map(RaftFiles::new).toList();
    Map<String, Long> newestSegments =
        Maps.toMap(
            live.get(0).groups(),
            group ->
                live.stream()
                    .mapToLong(node -> node.segmentStarts(group).getMax())
                    .max()
                    .orElseThrow());
    Map<String, Long> purged =
        Maps.filterEntries(
            newestSegments,
            newest ->
                live.stream()
                    .allMatch(
                        node -> node.segmentStarts(newest.getKey()).getMin() > newest.getValue()));
    for (int round = 0; purged.size() < SHARDS; round++) {
      assertThat(round).as("rounds of writes before the logs were purged").isLessThan(MOST_ROUNDS);
      List<String> ids = ids("round-" + round, 60);
      cluster.api().addAll(ids, id -> later(ballast, id).setData(payloadOf(id)));
      ballastTasks += ids.size();
    }
    return List.copyOf(purged.keySet());
  }

  private void assertNothingIsMissing(List<AddTaskResponse> answers) {
    Api api = cluster.api(LAGGARD);
    assertThat(api.queue(ballast).getScheduled()).isEqualTo(ballastTasks);
    assertThat(api.getAll(queue, CANCELLED))
        .map(result -> result.getTask().getState())
        .containsOnly(Task.State.CANCELLED);
    for (AddTaskResponse answer : answers) {
      String id = answer.getTask().getId();
      assertThat(api.get(queue, id)).isEqualTo(answer.getTask());
      assertThat(api.add(earlyTask(id))).isEqualTo(answer);
    }
    for (String id : ids("round-0", 20)) {
      assertThat(api.get(ballast, id).getData()).isEqualTo(payloadOf(id));
    }
  }

  private AddTaskRequest.Builder earlyTask(String id) {
    return now(queue, id).setText("text of " + id).setRequestId("add " + id);
  }

  private static ByteString payloadOf(String id) {
    byte[] bytes = new byte[PAYLOAD_BYTES];
    new Random(id.hashCode()).nextBytes(bytes);
    return ByteString.copyFrom(bytes);
  }
}
