package io.tickwell.cli;

import io.tickwell.bench.workload.Bench;
import io.tickwell.bench.workload.Result;
import io.tickwell.bench.workload.Settings;
import io.tickwell.bench.workload.Workload;
import io.tickwell.cli.text.Figures;
import io.tickwell.client.Tickwell;
import io.tickwell.client.TickwellException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "bench", description = "Load a cluster in new queues, and print what it did.")
final class BenchCommand extends ClientCommand {
  @Parameters(
      paramLabel = "WORKLOAD",
      description =
          "add-bulk, add-1, add-64, late-1k, late-10k, burst, orders or sustained."
              + " Default: add-bulk late-1k.")
  private List<String> names = List.of("add-bulk", "late-1k");

  @Option(
      names = "--count",
      paramLabel = "N",
      description = "Tasks in add-bulk and orders (1000000), and burst (500000).")
  private @Nullable Integer count;

  @Option(
      names = "--duration",
      paramLabel = "DURATION",
      description =
          "How long to measure. Default: 10s; add-bulk and orders 15s at most; sustained 5m.")
  private @Nullable Duration duration;

  @Option(
      names = "--warm-up",
      paramLabel = "DURATION",
      description = "Unmeasured load before each workload. Default: 3s.")
  private Duration warmUp = Settings.STANDARD_WARM_UP;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "Tasks a second in late-1k, late-10k and sustained (10000).")
  private @Nullable Integer rate;

  @Option(
      names = "--lead",
      paramLabel = "DURATION",
      description = "Time to load the burst before it is due. Default: 20s.")
  private Duration lead = Duration.ofSeconds(20);

  @Option(
      names = "--payload",
      paramLabel = "BYTES",
      description = "The size of each payload. Default: 100.")
  private int payloadBytes = Settings.STANDARD_PAYLOAD_BYTES;

  @Option(names = "--keep", description = "Leave the pending tasks in the cluster.")
  private boolean keep;

  @Override
  boolean run(Tickwell tickwell) throws IOException, InterruptedException, TimeoutException {
    List<Workload> workloads = names.stream().map(Workload::named).toList();
    Bench bench =
        new Bench(tickwell, new Settings(count, duration, warmUp, rate, lead, payloadBytes));
    // With no cluster to reach, fail before there is anything to clean up.
    tickwell.cluster();
    Heap.touch();
    Shutdown.interruptOnSignal();
    try {
      return measure(bench, workloads);
    } finally {
      cleanUp(bench);
    }
  }

  private boolean measure(Bench bench, List<Workload> workloads)
      throws IOException, InterruptedException, TimeoutException {
    boolean promisesKept = true;
    for (Workload workload : workloads) {
      output.progress("Running " + workload.label());
      Result result = bench.run(workload);
      output.print(Figures.json(workload, result), Figures.text(workload, result));
      if (!result.promisesKept()) {
        output.complain("a promise was broken in " + workload.label());
        promisesKept = false;
      }
    }
    return promisesKept;
  }

  private void cleanUp(Bench bench) {
    if (keep || bench.leftovers() == 0) {
      return;
    }
    output.progress(String.format(Locale.ROOT, "Cancelling %,d tasks", bench.leftovers()));
    // The signal that ended the load must not end this too.
    Thread.interrupted();
    try {
      bench.cleanUp();
    } catch (InterruptedException | TickwellException e) {
      output.complain("tasks are left in " + String.join(", ", bench.unfinishedQueues()));
    }
  }
}
