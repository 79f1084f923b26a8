package io.tickwell.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

/**
 * Runs the real leader, replica and SDK worker logic through seeded faults. {@code -Dseeds=N} runs
 * more seeds, and {@code -Dseed=N} replays one with a trace.
 */
class SimulationTest {
  @Test
  void promisesHoldThroughFaults() {
    runSeeds(
        300,
        (seed, traced) -> {
          Simulation simulation = new Simulation(seed, traced);
          simulation.run();
          return simulation.promises.wereRepeatsExcused() ? 0 : simulation.promises.runs();
        });
  }

  @Test
  void limitsControlsSeriesAndEndingsHoldAcrossShards() {
    runSeeds(
        100,
        (seed, traced) -> {
          ClusterSimulation simulation = new ClusterSimulation(seed, traced);
          simulation.run();
          return simulation.story.repeatsExcused ? 0 : simulation.story.runs;
        });
  }

  /** A simulation gives the number of handler runs for which it allowed no repeat. */
  private static void runSeeds(long usualCount, BiFunction<Long, Boolean, Integer> simulation) {
    Long only = Long.getLong("seed");
    long first = only != null ? only : Long.getLong("firstSeed", 0);
    long count = only != null ? 1 : Long.getLong("seeds", usualCount);
    long strictRuns = 0;
    for (long seed = first; seed < first + count; seed++) {
      try {
        strictRuns += simulation.apply(seed, only != null);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError(
            "seed " + seed + " failed; replay it with -Dseed=" + seed + ": " + e.getMessage(), e);
      }
      if ((seed + 1) % 10_000 == 0) {
        System.out.printf("passed up to seed %,d%n", seed);
      }
    }
    if (only == null) {
      assertThat(strictRuns)
          .as("handler runs in seeds that allow no repeat")
          .isGreaterThan(10 * count);
    }
  }
}
