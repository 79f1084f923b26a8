package io.tickwell.harness.scale;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import io.tickwell.bench.workload.Settings;
import io.tickwell.harness.sandbox.Commands;
import io.tickwell.harness.sandbox.RunFailure;
import io.tickwell.harness.sandbox.Sandbox;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code bench/scale}. */
@Command(
    name = "bench/scale",
    sortOptions = false,
    description = "Measure Tickwell at scale, on new nodes that run on the Java of JAVA_HOME.")
public final class Scale implements Callable<Integer> {
  private static final int FEWEST_TASKS = 10_000;
  private static final int MOST_NODES = 7;
  private static final int BACKLOG = 10_000_000;
  private static final int EMPTY_NODE_TASKS = 1_000_000;

  /** The add rate on which a spike's default lead counts. */
  private static final int LOADING_RATE = 40_000;

  @Parameters(
      arity = "1..*",
      paramLabel = "SCENARIO",
      description = {
        "pending: one node at 1%%, 10%% and 100%% of 100 million tasks.",
        "spike: 10 million tasks due in one millisecond.",
        "overdue: 10 million overdue with no worker, then drained.",
        "shapes: each of standard, empty-payloads, large-payloads, sequential-ids, long-ids,"
            + " many-queues and many-workers, which can also be named alone.",
        "heartbeats: 1 million devices extend their timeouts, and 1%% fall silent.",
        "webhooks: a burst of 200,000 by webhook, and lateness beside a hanging endpoint.",
        "idle: time to ready, idle CPU, and a client command's time.",
        "cold: add rate and lateness in each 5 s after a start."
      })
  private List<String> names = List.of();

  @Option(
      names = "--count",
      paramLabel = "N",
      description = "Tasks in pending, spike, overdue, heartbeats and a shape's add-bulk.")
  private @Nullable Integer count;

  @Option(
      names = "--nodes",
      paramLabel = "N",
      description =
          "Default: 1 in spike and overdue, 1 then 3 in idle, else 3. pending always has 1.")
  private @Nullable Integer nodes;

  @Option(
      names = "--duration",
      paramLabel = "DURATION",
      description =
          "How long each timed part lasts. Default: 30s; 10s in a shape; 4 timeouts in heartbeats.")
  private @Nullable Duration duration;

  @Option(
      names = "--lead",
      paramLabel = "DURATION",
      description = "Time to load the spike. Default: 10s, and 25s for each million tasks.")
  private @Nullable Duration lead;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "A device's timeout in heartbeats. Default: 5s, and 30s for each million.")
  private @Nullable Duration timeout;

  @Mixin private Sandbox sandbox = new Sandbox();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private Scale() {}

  public static void main(String[] arguments) {
    System.exit(Commands.execute(new CommandLine(new Scale()), arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    checkArgument(
        count == null || count >= FEWEST_TASKS, "--count must be at least %s", FEWEST_TASKS);
    checkArgument(
        nodes == null || (nodes > 0 && nodes <= MOST_NODES),
        "--nodes must be from 1 to %s",
        MOST_NODES);
    checkArgument(duration == null || duration.toSeconds() > 0, "--duration must be at least 1s");
    checkArgument(
        timeout == null || (timeout.toSeconds() > 0 && timeout.toHours() == 0),
        "--timeout must be at least 1s and under 1h");
    // Settings checks the other bounds.
    Rig.settings(
        count,
        duration,
        requireNonNullElse(lead, Duration.ofSeconds(1)),
        Settings.STANDARD_PAYLOAD_BYTES);
    List<Scenario> scenarios = names.stream().flatMap(this::scenarios).toList();

    System.out.println(sandbox.conditions());
    int status = 0;
    for (Scenario scenario : scenarios) {
      try {
        sandbox.run(scenario, Boolean.class, scenario.timeLimit());
      } catch (RunFailure e) {
        System.out.println(scenario.title() + ": failed: " + e.getMessage());
        status = 1;
      }
    }
    return status;
  }

  private Stream<Scenario> scenarios(String name) {
    Duration span = requireNonNullElse(duration, Duration.ofSeconds(30));
    int backlog = requireNonNullElse(count, BACKLOG);
    return switch (name) {
      case "pending" -> {
        int top = requireNonNullElse(count, 100_000_000);
        yield Stream.of(
            new EmptyNode(Math.min(top, EMPTY_NODE_TASKS), span), new PendingCurve(top, span));
      }
      case "spike" -> {
        Duration loading =
            requireNonNullElse(lead, Duration.ofSeconds(10 + backlog / LOADING_RATE));
        yield Stream.of(new Backlog(backlog, nodesOr(1), loading, span));
      }
      case "overdue" -> Stream.of(new Backlog(backlog, nodesOr(1), null, span));
      case "heartbeats" -> Stream.of(heartbeats());
      case "shapes" -> Stream.of(Shape.values()).map(this::trial);
      case "idle" ->
          Stream.of(nodesOr(1), nodesOr(3)).distinct().map(size -> new IdleCluster(size, span));
      case "cold" -> Stream.of(false, true).map(firing -> new ColdStart(firing, nodesOr(3), span));
      case "webhooks" -> Stream.of(new Webhooks(requireNonNullElse(count, 200_000), span));
      default -> Stream.of(trial(shapeNamed(name)));
    };
  }

  private Scenario heartbeats() {
    int devices = requireNonNullElse(count, 1_000_000);
    Duration limit = requireNonNullElse(timeout, Heartbeats.standardTimeout(devices));
    return new Heartbeats(
        devices, nodesOr(3), limit, requireNonNullElse(duration, limit.multipliedBy(4)));
  }

  private Scenario trial(Shape shape) {
    return new ShapeTrial(
        shape,
        requireNonNullElse(count, 1_000_000),
        nodesOr(3),
        requireNonNullElse(duration, Duration.ofSeconds(10)));
  }

  private int nodesOr(int standard) {
    return requireNonNullElse(nodes, standard);
  }

  private static Shape shapeNamed(String name) {
    return Stream.of(Shape.values())
        .filter(shape -> shape.label().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "there is no scenario '" + name + "'; --help lists them"));
  }
}
