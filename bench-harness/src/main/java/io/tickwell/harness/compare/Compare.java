package io.tickwell.harness.compare;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableMap;
import io.tickwell.bench.workload.Result;
import io.tickwell.bench.workload.Settings;
import io.tickwell.bench.workload.Workload;
import io.tickwell.cli.text.Figures;
import io.tickwell.harness.sandbox.Checkout;
import io.tickwell.harness.sandbox.Commands;
import io.tickwell.harness.sandbox.Json;
import io.tickwell.harness.sandbox.RunFailure;
import io.tickwell.harness.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code bench/compare}. */
@Command(
    name = "bench/compare",
    sortOptions = false,
    description = "Run workloads on Tickwell and its peers in turn, each time on new servers.")
public final class Compare implements Callable<Integer> {
  private static final Duration SEARCH_TRIAL = Duration.ofSeconds(10);
  private static final Duration SUSTAINED = Duration.ofMinutes(5);

  @Parameters(
      paramLabel = "WORKLOAD",
      description =
          "add-bulk, add-1, add-64, late-1k, late-10k, burst, orders or sustained."
              + " Default: the first six.")
  private List<String> names =
      List.of("add-bulk", "add-1", "add-64", "late-1k", "late-10k", "burst");

  @Option(
      names = "--against",
      paramLabel = "PEER",
      description =
          "redis-3 (default), redis-3-merging, redis-1, nats, db-scheduler, rocketmq, beanstalkd,"
              + " quartz or none. Repeatable.")
  private List<String> peers = List.of("redis-3");

  @Option(
      names = "--as",
      paramLabel = "FORM",
      description =
          "tickwell (three nodes and the SDK; default), tickwell-1, tickwell-grpc, tickwell-http"
              + " or none. Repeatable.")
  private List<String> forms = List.of("tickwell");

  @Option(names = "--runs", paramLabel = "N", description = "Runs of each system. Default: 3.")
  private int runs = 3;

  @Option(
      names = "--rate",
      paramLabel = "SYSTEM=N",
      description = "The rate for sustained to confirm, instead of searching. Repeatable.")
  private Map<String, Integer> rates = new LinkedHashMap<>();

  @Option(names = "--count", paramLabel = "N", description = "Tasks in add-bulk, burst and orders.")
  private @Nullable Integer count;

  @Option(names = "--duration", paramLabel = "DURATION", description = "How long to measure.")
  private @Nullable Duration duration;

  @Option(
      names = "--warm-up",
      paramLabel = "DURATION",
      description = "Default: the longest that any of the systems needs.")
  private @Nullable Duration warmUp;

  @Option(names = "--lead", paramLabel = "DURATION", description = "Time to load the burst.")
  private @Nullable Duration lead;

  @Option(
      names = "--out",
      paramLabel = "DIRECTORY",
      description = "Where results.json, runs.json and the plots go. Default: bench/target.")
  private Path out;

  @Mixin private Sandbox sandbox = new Sandbox();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private final Scoreboard scoreboard = new Scoreboard();
  private final List<Outcome> everyTrial = new ArrayList<>();

  Compare(Path standardOut) {
    out = standardOut;
  }

  public static void main(String[] arguments) {
    Compare compare = new Compare(Checkout.root().resolve("bench/target"));
    System.exit(Commands.execute(new CommandLine(compare), arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Workload> workloads = names.stream().distinct().map(Workload::named).toList();
    List<Contender> systems = Stream.concat(named(forms, false), named(peers, true)).toList();
    check(workloads, systems);
    for (Contender system : systems) {
      if (system.server != null) {
        Path script = Checkout.serverScript(system.server);
        Commands.call(new ProcessBuilder(script.toString(), "install").inheritIO());
      }
    }
    Files.createDirectories(out);
    LatenessPlot.removeAll(out);
    save();
    System.out.println(sandbox.conditions());
    for (Workload workload : workloads) {
      measure(workload, systems.stream().filter(system -> system.runs(workload)).toList());
    }
    System.out.println();
    scoreboard.table().forEach(System.out::println);
    System.out.println(
        "\nThe medians are in " + out.resolve("results.json") + ", each run in runs.json");
    return scoreboard.isFaultless() ? 0 : 1;
  }

  private void check(List<Workload> workloads, List<Contender> systems) throws IOException {
    checkArgument(runs > 0, "--runs must be above zero");
    checkArgument(Files.isDirectory(out) || !Files.exists(out), "--out %s is not a directory", out);
    sandbox.check();
    for (Workload workload : workloads) {
      checkArgument(
          systems.stream().anyMatch(system -> system.runs(workload)),
          "none of these systems runs %s",
          workload.label());
      // Settings checks the sizes.
      trial(systems.get(0), workload, systems, null, duration);
    }
    rates.forEach(
        (label, rate) -> {
          checkArgument(
              workloads.contains(Workload.SUSTAINED)
                  && systems.stream()
                      .anyMatch(
                          system ->
                              system.label().equals(label) && system.runs(Workload.SUSTAINED)),
              "--rate names %s, which is not to run sustained",
              label);
          trial(systems.get(0), Workload.SUSTAINED, systems, rate, duration);
        });
  }

  private void measure(Workload workload, List<Contender> systems)
      throws IOException, InterruptedException {
    Map<Contender, Integer> toConfirm = workload == Workload.SUSTAINED ? search(systems) : Map.of();
    for (int run = 0; run < runs; run++) {
      for (Contender system : systems) {
        if (workload != Workload.SUSTAINED) {
          scoreboard.add(play(trial(system, workload, systems, null, duration)));
        } else if (toConfirm.containsKey(system)) {
          Duration whole = requireNonNullElse(duration, SUSTAINED);
          scoreboard.add(
              RateSearch.confirm(toConfirm.get(system), sustain(system, systems, whole)));
        }
      }
    }
    save();
    if (LatenessPlot.WORKLOADS.contains(workload) && !scoreboard.sound(workload).isEmpty()) {
      LatenessPlot.write(out, workload, scoreboard.sound(workload));
    }
  }

  /** The rate that each system holds in a short trial, unless it was given. */
  private Map<Contender, Integer> search(List<Contender> systems)
      throws IOException, InterruptedException {
    Map<Contender, Integer> found = new EnumMap<>(Contender.class);
    Duration brief = Comparators.min(SEARCH_TRIAL, requireNonNullElse(duration, SUSTAINED));
    for (Contender system : systems) {
      Integer given = rates.get(system.label());
      if (given != null) {
        found.put(system, given);
        continue;
      }
      Outcome best = RateSearch.highest(sustain(system, systems, brief));
      if (best.figure() == null) {
        scoreboard.add(best);
      } else {
        found.put(system, requireNonNull(best.trial().settings().rate()));
      }
    }
    return found;
  }

  private RateSearch.Attempt sustain(Contender system, List<Contender> systems, Duration span) {
    return rate -> play(trial(system, Workload.SUSTAINED, systems, rate, span));
  }

  private Trial trial(
      Contender system,
      Workload workload,
      List<Contender> systems,
      @Nullable Integer rate,
      @Nullable Duration span) {
    Settings settings =
        new Settings(
            count == null ? Tuning.count(system, workload) : count,
            span,
            requireNonNullElse(warmUp, longest(systems, each -> Tuning.warmUp(each, workload))),
            rate,
            requireNonNullElse(lead, longest(systems, Tuning::lead)),
            Settings.STANDARD_PAYLOAD_BYTES);
    return new Trial(system, workload, settings);
  }

  private Outcome play(Trial trial) throws IOException, InterruptedException {
    Outcome outcome;
    try {
      Result result = sandbox.run(trial, Result.class, trial.timeLimit());
      Figures.text(trial.workload(), result).forEach(line -> say(trial, line));
      outcome = Outcome.of(trial, result);
    } catch (RunFailure e) {
      outcome = Outcome.failed(trial, String.valueOf(e.getMessage()));
    }
    if (outcome.fault() != null) {
      say(trial, trial.workload().label() + " " + outcome.fault());
    }
    everyTrial.add(outcome);
    saveRuns();
    return outcome;
  }

  private void save() throws IOException {
    Files.writeString(out.resolve("results.json"), Json.GSON.toJson(scoreboard.medians()) + "\n");
    saveRuns();
  }

  private void saveRuns() throws IOException {
    Object details = ImmutableMap.of("conditions", sandbox.conditions(), "runs", everyTrial);
    Files.writeString(out.resolve("runs.json"), Json.GSON.toJson(details) + "\n");
  }

  private static void say(Trial trial, String line) {
    System.out.printf("%-16s%s%n", trial.contender().label(), line);
  }

  private static Stream<Contender> named(List<String> labels, boolean peer) {
    return labels.stream()
        .distinct()
        .filter(label -> !label.equals("none"))
        .map(label -> Contender.named(label, peer));
  }

  private static Duration longest(List<Contender> systems, Function<Contender, Duration> need) {
    return systems.stream().map(need).max(naturalOrder()).orElseThrow();
  }
}
