package io.tickwell.it.scenarios;

import static io.tickwell.it.fixture.Requests.at;
import static io.tickwell.it.fixture.Requests.ids;
import static io.tickwell.it.fixture.Requests.newQueue;
import static io.tickwell.it.process.Patience.sleepUntil;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.tickwell.it.fixture.Api;
import io.tickwell.it.fixture.Recorder;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.v1.BatchCancelTasksResponse;
import io.tickwell.v1.Task;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Adds and cancels that arrive just as their tasks are loaded, moved in the wheel, or fired. */
class DeadlineRacesIT {
  private final TestCluster cluster = TestCluster.sharedSingle();
  private final Api api = cluster.api();

  @TestFactory
  List<DynamicTest> races() {
    return new SideBySide()
        .run("adds up to a shared deadline", this::tasksAddedUpToOneDeadlineAllWaitForIt)
        .run("cancels on the way to a deadline", this::aCancelHoldsAtEveryStageOfATasksWay)
        .run("cancels at the deadline", this::cancelsAtTheDeadlineTellTheTruth)
        .tests();
  }

  private void tasksAddedUpToOneDeadlineAllWaitForIt() {
    String queue = newQueue();
    List<String> added = new ArrayList<>();
    try (Recorder worker = new Recorder(cluster, queue)) {
      Instant due = Instant.now().plusSeconds(2);
      while (added.isEmpty() || Instant.now().isBefore(due.plusMillis(200))) {
        List<String> ids = ids("from-" + added.size(), 10);
        api.addAll(ids, id -> at(queue, id, due));
        added.addAll(ids);
      }
      worker.assertFires(added, 0);
    }
  }

  /**
   * Tasks are read from disk 4 to 5 s ahead, and move down the wheel at multiples of 256 ms. Each
   * round cancels tasks at every distance from their deadlines, and so at every stage.
   */
  private void aCancelHoldsAtEveryStageOfATasksWay() {
    String queue = newQueue();
    List<String> ids = ids("task", 6000);
    Random random = new Random(1);
    try (Recorder worker = new Recorder(cluster, queue)) {
      Instant start = Instant.now();
      api.addAll(ids, id -> at(queue, id, start.plusMillis(2000 + random.nextInt(5000))));
      CancelRace race = new CancelRace(queue, ids);
      Instant round = Instant.now();
      for (List<String> part : Lists.partition(ids.subList(0, 5000), 50)) {
        race.cancel(part);
        round = round.plusMillis(60);
        sleepUntil(round);
      }
      race.assertAnswersWereTrue(worker);
    }
  }

  private void cancelsAtTheDeadlineTellTheTruth() {
    String queue = newQueue();
    List<String> ids = ids("task", 4000);
    List<List<String>> groups = Lists.partition(ids, 100);
    try (Recorder worker = new Recorder(cluster, queue)) {
      Instant first = Instant.now().plusSeconds(3);
      for (int i = 0; i < groups.size(); i++) {
        Instant due = first.plusMillis(80L * i);
        api.addAll(groups.get(i), id -> at(queue, id, due));
      }
      CancelRace race = new CancelRace(queue, ids);
      for (int i = 0; i < groups.size(); i++) {
        // From 20 ms before the group's deadline to 19 ms after it.
        sleepUntil(first.plusMillis(80L * i + i - 20));
        race.cancel(groups.get(i));
      }
      race.assertAnswersWereTrue(worker);
    }
  }

  /** Remembers what each cancel promised. */
  private final class CancelRace {
    private final String queue;
    private final Set<String> mustFire;
    private final Set<String> mayFire;

    CancelRace(String queue, List<String> ids) {
      this.queue = queue;
      mustFire = new HashSet<>(ids);
      mayFire = new HashSet<>(ids);
    }

    void cancel(List<String> ids) {
      List<BatchCancelTasksResponse.Result> results = api.cancelAll(queue, ids);
      for (int i = 0; i < ids.size(); i++) {
        switch (results.get(i).getOutcome()) {
          case CANCELLED -> {
            mustFire.remove(ids.get(i));
            mayFire.remove(ids.get(i));
          }
          case ALREADY_FIRING -> mustFire.remove(ids.get(i));
          default ->
              assertThat(results.get(i).getState())
                  .as("%s", results.get(i))
                  .isEqualTo(Task.State.DONE);
        }
      }
    }

    void assertAnswersWereTrue(Recorder worker) {
      Set<String> fired = worker.awaitAllBut(0);
      assertThat(Sets.difference(fired, mayFire)).as("fired after CANCELLED").isEmpty();
      assertThat(Sets.difference(mustFire, fired)).as("lost").isEmpty();
    }
  }
}
