package io.tickwell.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import io.tickwell.protocol.Times;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.Firing;
import io.tickwell.v1.QueueSettings;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What callers do to one queue, and what they may expect of it. This much holds for every queue.
 */
abstract class Story implements Witness {
  static final String QUEUE = "q";

  final SimulatedCluster cluster;
  final World world;

  /** By id, the firings whose handlers succeeded. */
  final ListMultimap<String, Firing> succeeded = ArrayListMultimap.create();

  final Multiset<String> running = HashMultiset.create();
  boolean repeatsExcused;
  int runs;
  private final Set<String> unflagged = new HashSet<>();
  private final Set<String> done = new HashSet<>();
  private int ids;

  Story(SimulatedCluster cluster) {
    this.cluster = cluster;
    world = cluster.world;
  }

  /** Sets the queue up, before any fault. */
  void prepare() {}

  /** Starts the load, which ends with the faults. */
  abstract void begin();

  /** Undoes whatever would keep the queue from coming to rest. */
  void windUp() {}

  abstract void check(Firing firing);

  abstract void checkAtRest();

  @Override
  public void excuseRepeats() {
    repeatsExcused = true;
  }

  @Override
  public Handling started(Firing firing) {
    world.trace(
        "starts %s, due %d, attempt %d",
        firing.getId(), Times.millis(firing.getDueTime()), firing.getAttempt());
    runs++;
    assertThat(cluster.millis())
        .as("%s is early", firing.getId())
        .isGreaterThanOrEqualTo(Times.millis(firing.getDueTime()));
    assertThat(firing.getRedelivered() || unflagged.add(firing.getFiringId()))
        .as("two runs of %s lack redelivered", firing.getId())
        .isTrue();
    if (!repeatsExcused) {
      assertThat(done.contains(firing.getFiringId())).as("%s is doubled", firing.getId()).isFalse();
      assertThat(running.count(firing.getId())).as("%s overlaps itself", firing.getId()).isZero();
    }
    running.add(firing.getId());
    check(firing);
    return success -> {
      world.trace("ends %s: %s", firing.getId(), success);
      running.remove(firing.getId());
      if (success) {
        done.add(firing.getFiringId());
        succeeded.put(firing.getId(), firing);
      }
    };
  }

  AddTaskRequest.Builder newTask() {
    return AddTaskRequest.newBuilder().setQueue(QUEUE).setId("t" + ids++);
  }

  AddTaskRequest.Builder newTask(long dueInMillis) {
    return newTask().setDueTime(Times.timestamp(cluster.millis() + dueInMillis));
  }

  void set(QueueSettings.Builder settings) {
    cluster.update(QUEUE, settings, List.of(), () -> {});
    cluster.awaitAnswers();
  }

  static com.google.protobuf.Duration span(long millis) {
    return Times.toProto(Duration.ofMillis(millis));
  }
}
