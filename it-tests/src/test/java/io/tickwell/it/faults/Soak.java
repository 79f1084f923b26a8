package io.tickwell.it.faults;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import com.google.common.collect.EnumMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import io.tickwell.client.Task;
import io.tickwell.client.Tickwell;
import io.tickwell.it.fixture.Requests;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.it.history.Answer;
import io.tickwell.it.history.Checker;
import io.tickwell.it.history.ControlChecker;
import io.tickwell.it.history.Event;
import io.tickwell.it.history.History;
import io.tickwell.it.history.SeriesChecker;
import io.tickwell.it.process.Patience;
import io.tickwell.v1.BatchGetTasksResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.awaitility.core.ConditionTimeoutException;

/** Plays rounds of faults under traffic, then checks the history and compares the replicas. */
final class Soak {
  private static final String BALLAST = "ballast";
  private static final int BALLAST_TASKS = 1500;
  private static final int BALLAST_BYTES = 32 << 10;
  private static final int SHOWN_TASKS = 20;

  private final Lab lab;
  private final long seed;
  private final Multiset<Fault> faults = EnumMultiset.create(Fault.class);
  private Duration longestRecovery = Duration.ZERO;

  Soak(Lab lab, long seed) {
    this.lab = lab;
    this.seed = seed;
  }

  /**
   * Plays until it has had both the time and the faults, or the rounds end. Gives the exit status.
   */
  int run(Iterator<Round> rounds, Duration leastTime, long leastFaults) throws IOException {
    for (Host host : lab.hosts()) {
      host.configure(Map.of("TICKWELL_JAVA_OPTS", TestCluster.SMALL_HEAP));
      host.useFakeClock();
    }
    lab.start();
    addBallast();
    Traffic traffic = new Traffic(lab, seed);
    traffic.awaitService();
    Stopwatch elapsed = Stopwatch.createStarted();
    try {
      while (rounds.hasNext()
          && (elapsed.elapsed().compareTo(leastTime) < 0 || faults.size() < leastFaults)) {
        play(rounds.next(), traffic);
      }
    } catch (ConditionTimeoutException e) {
      lab.problem("the cluster is stuck: " + e.getMessage());
      lab.dumpThreads();
    }
    elapsed.stop();
    Lab.note("checking");
    try {
      show("seed", seed);
      show("seconds of faults", elapsed.elapsed().toSeconds());
      show("faults", faults.size() + " " + faults);
      lab.counts().forEachEntry(Soak::show);
      show("longest recovery after a cure, ms", longestRecovery.toMillis());
      check(traffic.finish());
      report(SeriesChecker.Breach.values(), traffic.checkSeries(), List::of);
      report(ControlChecker.Breach.values(), traffic.checkControls(), List::of);
      checkBallast();
      // Time for the last entries to reach every follower.
      Patience.sleepUntil(Instant.now().plusSeconds(2));
      Host.kill(lab.hosts());
      show("rows compared on three replicas", Replicas.compare(lab));
    } catch (IOException | RuntimeException e) {
      lab.problem("the checks could not finish: " + Throwables.getStackTraceAsString(e));
    }
    return lab.finish();
  }

  private void play(Round round, Traffic traffic) throws IOException {
    round.play(lab);
    faults.addAll(round.faults());
    Stopwatch recovery = Stopwatch.createStarted();
    lab.awaitReady();
    traffic.awaitService();
    longestRecovery = Comparators.max(longestRecovery, recovery.elapsed());
    Lab.note("  recovered in " + recovery);
    Patience.sleepUntil(Instant.now().plusMillis(Math.floorMod(round.seed(), 1000)));
  }

  /**
   * Enough data that each shard purges its log, so that a rebuild needs a snapshot of many parts.
   */
  private void addBallast() {
    Random random = new Random(seed);
    try (Tickwell client = Tickwell.connect(lab.addresses())) {
      for (List<String> ids : Lists.partition(Requests.ids(BALLAST, BALLAST_TASKS), 100)) {
        List<Task> tasks = new ArrayList<>();
        for (String id : ids) {
          byte[] data = new byte[BALLAST_BYTES];
          random.nextBytes(data);
          tasks.add(Task.withId(id).data(data).in(Duration.ofDays(30)));
        }
        client.queue(BALLAST).addAll(tasks);
      }
    }
  }

  private void checkBallast() {
    long left =
        lab
            .hosts()
            .get(0)
            .ask(api -> api.getAll(BALLAST, Requests.ids(BALLAST, BALLAST_TASKS)))
            .stream()
            .filter(BatchGetTasksResponse.Result::hasTask)
            .count();
    if (left != BALLAST_TASKS) {
      lab.problem(
          "only %d of the %d tasks that were added first are left".formatted(left, BALLAST_TASKS));
    }
  }

  private void check(History history) throws IOException {
    show("tasks", history.tasks().size());
    show("calls", history.all(Event.Call.class).count());
    for (Class<? extends Event.Call> kind :
        List.of(Event.Add.class, Event.Cancel.class, Event.Reschedule.class, Event.Get.class)) {
      Multiset<Answer.Outcome> outcomes = EnumMultiset.create(Answer.Outcome.class);
      history.all(kind).forEach(call -> outcomes.add(call.answer().outcome()));
      show("  " + kind.getSimpleName(), outcomes);
    }
    show("handler runs", history.all(Event.Run.class).count());
    show(
        "  flagged as redelivered",
        history.all(Event.Run.class).filter(Event.Run::redelivered).count());
    report(Checker.Breach.values(), Checker.check(history), task -> story(task, history.of(task)));
  }

  private static List<String> story(String task, List<Event> events) {
    List<String> lines = new ArrayList<>();
    lines.add(
        task + ", first seen at " + Instant.EPOCH.plus(events.get(0).end(), ChronoUnit.MICROS));
    events.forEach(event -> lines.add("  " + event));
    return lines;
  }

  private <B extends Enum<B>> void report(
      B[] kinds, ListMultimap<B, String> breaches, Function<String, List<String>> details)
      throws IOException {
    for (B breach : kinds) {
      List<String> cases = breaches.get(breach);
      show(breach.name(), cases.size());
      if (!cases.isEmpty()) {
        List<String> lines =
            cases.stream().limit(SHOWN_TASKS).map(details).flatMap(List::stream).toList();
        Path file = Files.write(lab.directory().resolve(breach + ".txt"), lines);
        lab.problem("%s: %d cases; see %s".formatted(breach, cases.size(), file));
      }
    }
  }

  static void show(String name, Object value) {
    System.out.println(name + ": " + value);
  }
}
