package io.tickwell.harness.compare;

import static java.util.Objects.requireNonNull;

import io.tickwell.bench.measure.PercentileCurve;
import io.tickwell.bench.workload.Workload;
import io.tickwell.cli.text.Figures;
import io.tickwell.harness.sandbox.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Lateness against percentile, as a gnuplot script that holds its data, and as SVG. */
final class LatenessPlot {
  static final List<Workload> WORKLOADS = List.of(Workload.LATE_1K, Workload.LATE_10K);

  private static final String SCRIPT =
      """
      set terminal svg size 720,420 font 'sans-serif,13' background 'white'
      set output '%1$s.svg'
      set title '%1$s: from the due time to the start of the handler'
      set xlabel 'Percentile'
      set ylabel 'Lateness (ms)'
      set logscale xy
      set xtics ('0' 1, '50' 2, '90' 10, '99' 100, '99.9' 1000, '99.99' 10000)
      set grid
      set key top left
      %2$s
      plot %3$s
      """;

  private LatenessPlot() {}

  /** Removes the plots of an earlier invocation, which would pass for this one's. */
  static void removeAll(Path directory) throws IOException {
    for (Workload workload : WORKLOADS) {
      Files.deleteIfExists(directory.resolve(workload.label() + ".svg"));
      Files.deleteIfExists(directory.resolve(workload.label() + ".gnuplot"));
    }
  }

  /** Each point is the median of a system's runs at that percentile. */
  static void write(Path directory, Workload workload, Map<Contender, List<Outcome>> systems)
      throws IOException, InterruptedException {
    List<String> data = new ArrayList<>();
    List<String> lines = new ArrayList<>();
    systems.forEach(
        (system, runs) -> {
          data.add("$" + system.name() + " << END");
          data.addAll(points(runs));
          data.add("END");
          lines.add(
              "$%s using (100 / (100 - $1)):($2 / 1000.0) with lines linewidth 2 title '%s'"
                  .formatted(system.name(), system.label()));
        });
    Path script = directory.resolve(workload.label() + ".gnuplot").toAbsolutePath();
    Files.writeString(
        script,
        SCRIPT.formatted(workload.label(), String.join("\n", data), String.join(", ", lines)));
    try {
      Commands.call(new ProcessBuilder("gnuplot", script.toString()).directory(directory.toFile()));
    } catch (IOException e) {
      System.err.println("No plot was drawn from " + script + ": " + e.getMessage());
    }
  }

  private static List<String> points(List<Outcome> runs) {
    List<PercentileCurve> curves =
        runs.stream().map(run -> requireNonNull(requireNonNull(run.result()).lateness())).toList();
    List<String> points = new ArrayList<>();
    for (double percentile : curves.get(0).percentiles()) {
      int step = points.size();
      long micros =
          Scoreboard.median(curves.stream().map(curve -> curve.micros().get(step)).toList());
      points.add(Figures.format("%.5f %d", percentile, micros));
    }
    return points;
  }
}
