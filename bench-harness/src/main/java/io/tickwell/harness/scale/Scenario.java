package io.tickwell.harness.scale;

import io.tickwell.harness.sandbox.Job;
import java.nio.file.Path;
import java.time.Duration;

/** A job that prints its figures as they come, and throws if something goes wrong. */
interface Scenario extends Job<Boolean> {
  /** For what does not grow with the number of tasks. */
  Duration ALLOWANCE = Duration.ofMinutes(10);

  /** A scenario is ended if it handles fewer tasks a second than this. */
  int SLOWEST_RATE = 5_000;

  String title();

  Duration timeLimit();

  void play(Path directory) throws Exception;

  @Override
  default Boolean run(Path directory) throws Exception {
    play(directory);
    return true;
  }
}
