package io.tickwell.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/**
 * Runs the real leader, replica and SDK worker logic through seeded faults. {@code -Dseeds=N} runs
 * more seeds, and {@code -Dseed=N} replays one with a trace.
 */
class SimulationTest {
  @Test
  void promisesHoldThroughFaults() {
    Long only = Long.getLong("seed");
    long first = only != null ? only : Long.getLong("firstSeed", 0);
    long count = only != null ? 1 : Long.getLong("seeds", 300);
    long strictRuns = 0;
    for (long seed = first; seed < first + count; seed++) {
      Simulation simulation = new Simulation(seed, only != null);
      try {
        simulation.run();
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError(
            "seed " + seed + " failed; replay it with -Dseed=" + seed + ": " + e.getMessage(), e);
      }
      if ((seed + 1) % 10_000 == 0) {
        System.out.printf("passed up to seed %,d%n", seed);
      }
      strictRuns += simulation.promises.wereRepeatsExcused() ? 0 : simulation.promises.runs();
    }
    if (only == null) {
      assertThat(strictRuns)
          .as("handler runs in seeds that allow no repeat")
          .isGreaterThan(10 * count);
    }
  }
}
