package io.tickwell.it.faults;

import static io.tickwell.it.process.Patience.await;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.math.Quantiles;
import io.tickwell.client.Task;
import io.tickwell.client.TaskQueue;
import io.tickwell.client.Tickwell;
import io.tickwell.it.fixture.Api;
import io.tickwell.it.history.History;
import io.tickwell.it.process.Patience;
import io.tickwell.v1.GetClusterResponse;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionTimeoutException;

/**
 * Measures how long a shard stops firing when its leader fails. Each shard has a task due every 5
 * ms from before the fault until well after it, and a pause is the longest gap between two of their
 * runs.
 */
final class Failover {
  private static final String QUEUE = "failover";
  private static final List<Fault> FAULTS =
      List.of(Fault.KILL, Fault.FREEZE, Fault.ISOLATE, Fault.TERMINATE);
  private static final int SPACING_MILLIS = 5;
  private static final int TASKS_PER_SHARD = 700;
  private static final Duration LEAD = Duration.ofMillis(750);

  private record Run(String id, long due, long at) {}

  /** Times are in milliseconds. Elections are rises of a shard's term. */
  private record Trial(
      long pause,
      long lateness,
      long otherPause,
      long elections,
      long otherElections,
      long returnElections) {}

  private final Lab lab;
  private final Random random = new Random(1);
  private final Queue<Run> runs = new ConcurrentLinkedQueue<>();
  private Function<String, Integer> shardOf;
  private long lastId;

  Failover(Lab lab) {
    this.lab = lab;
  }

  int run(int trials) throws IOException {
    lab.start();
    shardOf = lab.hosts().get(0).ask(api -> api.shardsOf(QUEUE));
    ListMultimap<Fault, Trial> results = ArrayListMultimap.create();
    try (Tickwell client = Tickwell.connect(lab.addresses())) {
      TaskQueue queue = client.queue(QUEUE);
      queue.work(
          firing ->
              runs.add(new Run(firing.id(), History.micros(firing.dueTime()), History.now())));
      for (Fault fault : FAULTS) {
        for (int i = 0; i < trials; i++) {
          Trial trial = trial(queue, fault, lab.hosts().get(i % lab.hosts().size()));
          Lab.note("  " + trial);
          results.put(fault, trial);
        }
      }
    } catch (ConditionTimeoutException e) {
      lab.problem("the cluster is stuck: " + e.getMessage());
      lab.dumpThreads();
    }
    print(results);
    return lab.finish();
  }

  private Trial trial(TaskQueue queue, Fault fault, Host victim) throws IOException {
    Host witness = lab.others(victim).get(0);
    List<GetClusterResponse.Shard> before = awaitEvenLeaders(witness);
    int shard =
        before.stream()
            .filter(each -> each.getLeader().equals(victim.id()))
            .findFirst()
            .orElseThrow()
            .getId();
    runs.clear();
    Instant first = Instant.now().plus(LEAD);
    int count = queue.addAll(tasks(first, before.size())).size();
    // The jitter keeps the fault from always meeting the same phase of a periodic job.
    Patience.sleepUntil(first.plus(LEAD).plusMillis(random.nextInt(250)));
    await("every shard to fire")
        .until(
            () ->
                runs.stream().map(run -> shardOf.apply(run.id)).distinct().count()
                    == before.size());
    Fault.Cure cure = fault.inflict(new Strike(lab, victim, random));
    Patience.sleepUntil(first.plusMillis(TASKS_PER_SHARD * SPACING_MILLIS));
    await("every task to fire without " + victim)
        .until(() -> runs.stream().map(Run::id).distinct().count() == count);
    List<GetClusterResponse.Shard> during = witness.ask(Api::cluster).getShardsList();
    cure.apply();
    lab.awaitReady();
    List<GetClusterResponse.Shard> after = awaitEvenLeaders(witness);
    if (runs.size() != count || runs.stream().anyMatch(run -> run.at < run.due)) {
      lab.problem("a task fired twice or early after " + fault);
    }
    ListMultimap<Integer, Run> byShard = Multimaps.index(runs, run -> shardOf.apply(run.id));
    return new Trial(
        pause(byShard.get(shard)),
        byShard.get(shard).stream().mapToLong(run -> run.at - run.due).max().orElseThrow() / 1000,
        byShard.keySet().stream()
            .filter(id -> id != shard)
            .mapToLong(id -> pause(byShard.get(id)))
            .max()
            .orElseThrow(),
        terms(during, id -> id == shard) - terms(before, id -> id == shard),
        terms(during, id -> id != shard) - terms(before, id -> id != shard),
        terms(after, id -> true) - terms(during, id -> true));
  }

  private List<Task> tasks(Instant first, int shards) {
    List<Task> tasks = new ArrayList<>();
    int[] made = new int[shards];
    while (tasks.size() < shards * TASKS_PER_SHARD) {
      String id = "task-" + ++lastId;
      int position = made[shardOf.apply(id)]++;
      if (position < TASKS_PER_SHARD) {
        tasks.add(Task.withId(id).at(first.plusMillis((long) position * SPACING_MILLIS)));
      }
    }
    return tasks;
  }

  private List<GetClusterResponse.Shard> awaitEvenLeaders(Host witness) {
    return await("one leadership on each node")
        .pollInterval(Duration.ofMillis(250))
        .during(Duration.ofSeconds(1))
        .until(
            () -> witness.ask(Api::cluster).getShardsList(),
            shards ->
                shards.stream()
                        .map(GetClusterResponse.Shard::getLeader)
                        .filter(leader -> !leader.isEmpty())
                        .distinct()
                        .count()
                    == lab.hosts().size());
  }

  private static long terms(List<GetClusterResponse.Shard> shards, IntPredicate ids) {
    return shards.stream()
        .filter(shard -> ids.test(shard.getId()))
        .mapToLong(GetClusterResponse.Shard::getTerm)
        .sum();
  }

  private static long pause(List<Run> runs) {
    long[] times = runs.stream().mapToLong(Run::at).sorted().toArray();
    return IntStream.range(1, times.length)
            .mapToLong(i -> times[i] - times[i - 1])
            .max()
            .orElseThrow()
        / 1000;
  }

  private static void print(ListMultimap<Fault, Trial> results) {
    System.out.println(
        "| Fault | Trials | Pause, ms: median | worst | Latest task, ms | Other shards' worst pause, ms | Elections | in other shards | on return |");
    System.out.println("|---|---|---|---|---|---|---|---|---|");
    for (Fault fault : FAULTS.stream().filter(results::containsKey).toList()) {
      List<Trial> trials = results.get(fault);
      Function<ToLongFunction<Trial>, LongSummaryStatistics> of =
          figure -> trials.stream().mapToLong(figure).summaryStatistics();
      System.out.printf(
          "| %s | %d | %.0f | %d | %d | %d | %d | %d | %d |%n",
          fault,
          trials.size(),
          Quantiles.median().compute(Lists.transform(trials, Trial::pause)),
          of.apply(Trial::pause).getMax(),
          of.apply(Trial::lateness).getMax(),
          of.apply(Trial::otherPause).getMax(),
          of.apply(Trial::elections).getSum(),
          of.apply(Trial::otherElections).getSum(),
          of.apply(Trial::returnElections).getSum());
    }
  }
}
