package io.tickwell.harness.compare;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Table;
import com.google.common.collect.Tables;
import com.google.common.math.Quantiles;
import io.tickwell.bench.workload.Workload;
import io.tickwell.cli.text.Columns;
import io.tickwell.cli.text.Figures;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The runs that count. If one of a system's runs has a fault, it has no figure for that workload.
 */
final class Scoreboard {
  private final Table<Workload, Contender, List<Outcome>> cells =
      Tables.newCustomTable(new LinkedHashMap<>(), LinkedHashMap::new);

  void add(Outcome outcome) {
    Trial trial = outcome.trial();
    cells
        .row(trial.workload())
        .computeIfAbsent(trial.contender(), absent -> new ArrayList<>())
        .add(outcome);
  }

  boolean isFaultless() {
    return cells.values().stream().allMatch(runs -> faults(runs).isEmpty());
  }

  /** The runs of each system that has a figure. */
  Map<Contender, List<Outcome>> sound(Workload workload) {
    Map<Contender, List<Outcome>> row = new LinkedHashMap<>(cells.row(workload));
    row.values().removeIf(runs -> !faults(runs).isEmpty());
    return row;
  }

  /** By workload, then by system. */
  Map<String, Map<String, Long>> medians() {
    Map<String, Map<String, Long>> medians = new LinkedHashMap<>();
    for (Workload workload : cells.rowKeySet()) {
      Map<String, Long> row = new LinkedHashMap<>();
      sound(workload).forEach((system, runs) -> row.put(system.label(), median(figures(runs))));
      medians.put(workload.label(), row);
    }
    return medians;
  }

  List<String> table() {
    Columns table = new Columns();
    table.add("workload", "system", "unit", "median", "lowest", "highest", "spread", "ratio");
    for (Workload workload : cells.rowKeySet()) {
      cells.row(workload).forEach((system, runs) -> addRow(table, workload, system, runs));
    }
    return table.lines();
  }

  static long median(List<Long> figures) {
    return Math.round(Quantiles.median().compute(figures));
  }

  private void addRow(Columns table, Workload workload, Contender system, List<Outcome> runs) {
    List<String> faults = faults(runs);
    if (!faults.isEmpty()) {
      String note = "%d of %d runs %s".formatted(faults.size(), runs.size(), faults.get(0));
      table.add(workload.label(), system.label(), "", "none", "", "", "", note);
      return;
    }
    List<Long> figures = figures(runs);
    long median = median(figures);
    long lowest = Collections.min(figures);
    long highest = Collections.max(figures);
    table.add(
        workload.label(),
        system.label(),
        Outcome.unit(workload),
        Figures.format("%,d", median),
        Figures.format("%,d", lowest),
        Figures.format("%,d", highest),
        Figures.format("%.0f%%", 100.0 * (highest - lowest) / median),
        system.isPeer() ? ratios(workload, system, runs) : "");
  }

  /** Each form of Tickwell's figure over this peer's. */
  private String ratios(Workload workload, Contender peer, List<Outcome> peersRuns) {
    List<String> ratios = new ArrayList<>();
    sound(workload)
        .forEach(
            (system, runs) -> {
              if (!system.isPeer()) {
                double ratio = (double) median(figures(runs)) / median(figures(peersRuns));
                ratios.add(Figures.format("%s/%s %.2f", system.label(), peer.label(), ratio));
              }
            });
    Integer count = peersRuns.get(0).trial().settings().count();
    if (workload == Workload.BURST && count != null) {
      ratios.add(Figures.format("its burst was %,d tasks", count));
    }
    return String.join(", ", ratios);
  }

  private static List<Long> figures(List<Outcome> runs) {
    return runs.stream().map(run -> requireNonNull(run.figure())).toList();
  }

  private static List<String> faults(List<Outcome> runs) {
    return runs.stream().map(Outcome::fault).filter(Objects::nonNull).toList();
  }
}
