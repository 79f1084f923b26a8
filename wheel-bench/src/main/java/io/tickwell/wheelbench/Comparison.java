package io.tickwell.wheelbench;

import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.openjdk.jmh.Main;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** Runs JMH, and prints each contestant's median cost for one timer beside Tickwell's. */
public final class Comparison {
  private record Group(String kind, int timers) {}

  /** Nanoseconds for one timer, by operation. What was not run is NaN. */
  private record Costs(Map<String, Double> nanos) {
    double of(String operation) {
      return nanos.getOrDefault(operation, Double.NaN);
    }

    double addAndExpire() {
      return of("add") + of("expire");
    }
  }

  private Comparison() {}

  public static void main(String[] args)
      throws CommandLineOptionException, IOException, RunnerException {
    CommandLineOptions given = new CommandLineOptions(args);
    if (asksOnlyForText(given)) {
      Main.main(args);
      return;
    }
    OptionsBuilder options = new OptionsBuilder();
    options.parent(given).shouldFailOnError(true);
    group(new Runner(options.build()).run()).forEach(Comparison::print);
  }

  /** JMH's runner ignores these options, and would run every benchmark. */
  static boolean asksOnlyForText(CommandLineOptions options) {
    return options.shouldHelp()
        || options.shouldList()
        || options.shouldListWithParams()
        || options.shouldListProfilers()
        || options.shouldListResultFormats();
  }

  private static Map<Group, Map<String, Costs>> group(Collection<RunResult> results) {
    Map<Group, Map<String, Costs>> groups =
        new TreeMap<>(Comparator.comparing(Group::kind).thenComparingInt(Group::timers));
    for (RunResult result : results) {
      BenchmarkParams params = result.getParams();
      String name = params.getBenchmark();
      int timers = Integer.parseInt(params.getParam("timers"));
      double median = result.getPrimaryResult().getStatistics().getPercentile(50);
      groups
          .computeIfAbsent(
              new Group(name.replaceAll(".*\\.(\\w+)Benchmark\\..*", "$1"), timers),
              group -> new LinkedHashMap<>())
          .computeIfAbsent(params.getParam("contestant"), contestant -> new Costs(new TreeMap<>()))
          .nanos()
          .put(name.substring(name.lastIndexOf('.') + 1), median / timers);
    }
    return groups;
  }

  private static void print(Group group, Map<String, Costs> contestants) {
    double ours = contestants.getOrDefault("TICKWELL", new Costs(Map.of())).addAndExpire();
    System.out.printf("%n%s, %,d timers: median ns a timer%n", group.kind(), group.timers());
    System.out.printf(
        "%-20s %8s %8s %8s %12s %10s%n", "", "add", "cancel", "expire", "add+expire", "/ Tickwell");
    contestants.forEach(
        (name, costs) ->
            System.out.printf(
                "%-20s %8.1f %8.1f %8.1f %12.1f %10.1f%n",
                name,
                costs.of("add"),
                costs.of("cancel"),
                costs.of("expire"),
                costs.addAndExpire(),
                costs.addAndExpire() / ours));
  }
}
