package io.tickwell.it.disk;

import static io.tickwell.it.fixture.Requests.newQueue;
import static io.tickwell.it.process.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.tickwell.client.ClientOptions;
import io.tickwell.client.Task;
import io.tickwell.client.TaskInfo;
import io.tickwell.client.TaskQueue;
import io.tickwell.client.Tickwell;
import io.tickwell.it.fixture.Requests;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.it.process.Patience;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** Acknowledged tasks in a queue of their own, with payloads that can be checked afterwards. */
final class Stock {
  private static final int LARGE_BYTES = 32 * 1024;

  private final String queue = newQueue();
  private final List<String> ids = new ArrayList<>();

  String queue() {
    return queue;
  }

  List<String> ids() {
    return ids;
  }

  /** Adds tasks for every shard, with {@code prefix} in their ids, riding out any election. */
  void add(TestCluster cluster, String prefix, int count) {
    List<String> added = Requests.ids(prefix, count);
    withQueue(
        cluster,
        tasks ->
            tasks.addAll(
                Lists.transform(
                    added, id -> Task.withId(id).in(Requests.FAR).data(payloadOf(id)))));
    ids.addAll(added);
  }

  /** Adds until each shard has a snapshot on this node. */
  void addUntilSnapshots(TestCluster cluster, NodeFiles node) {
    await("a snapshot of each shard")
        .until(
            () -> {
              add(cluster, "large-" + ids.size(), 60);
              return node.snapshotTables().asMap().values().stream()
                      .filter(
                          tables ->
                              tables.stream()
                                  .anyMatch(table -> table.toFile().length() > 4 * LARGE_BYTES))
                      .count()
                  >= cluster.ids().size();
            });
  }

  void assertWhole(TestCluster cluster) {
    withQueue(
        cluster,
        tasks -> {
          assertThat(tasks.stats().scheduled()).isEqualTo(ids.size());
          Maps.toMap(ids, tasks::getAsync)
              .forEach(
                  (id, task) ->
                      assertThat(task.join().map(TaskInfo::data)).as(id).hasValue(payloadOf(id)));
        });
  }

  private void withQueue(TestCluster cluster, Consumer<TaskQueue> calls) {
    try (Tickwell tickwell =
        Tickwell.connect(
            cluster.addresses(), ClientOptions.defaults().withDeadline(Patience.LIMIT))) {
      calls.accept(tickwell.queue(queue));
    }
  }

  /** Random, so that no compression shrinks it. */
  private static byte[] payloadOf(String id) {
    byte[] bytes = new byte[id.startsWith("large") ? LARGE_BYTES : 100];
    new Random(id.hashCode()).nextBytes(bytes);
    return bytes;
  }
}
