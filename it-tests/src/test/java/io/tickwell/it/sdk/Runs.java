package io.tickwell.it.sdk;

import static io.tickwell.it.process.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.tickwell.client.Firing;
import io.tickwell.client.Handler;
import io.tickwell.client.Task;
import io.tickwell.client.TaskQueue;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A handler that records what it is given. */
final class Runs implements Handler {
  private final Queue<Firing> firings = new ConcurrentLinkedQueue<>();

  static List<Task> dueNow(List<String> ids) {
    return Lists.transform(ids, id -> Task.withId(id).in(Duration.ZERO));
  }

  @Override
  public void handle(Firing firing) {
    firings.add(firing);
  }

  List<Firing> firings() {
    return List.copyOf(firings);
  }

  void awaitCount(int count) {
    await(count + " runs").until(() -> firings.size() >= count);
  }

  /** Waits until nothing in the queue can fire any more, then checks that each id ran once. */
  void assertEachRanOnce(TaskQueue queue, Collection<String> ids) {
    await("an empty queue").until(queue::stats, stats -> stats.scheduled() + stats.firing() == 0);
    Multiset<String> ran = HashMultiset.create(Lists.transform(firings(), Firing::id));
    Multiset<String> expected = HashMultiset.create(ids);
    assertThat(Multisets.difference(expected, ran)).as("lost").isEmpty();
    assertThat(Multisets.difference(ran, expected)).as("doubled").isEmpty();
  }
}
