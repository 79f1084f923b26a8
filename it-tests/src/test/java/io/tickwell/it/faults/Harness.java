package io.tickwell.it.faults;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands of it-tests/harness. */
@Command(name = "it-tests/harness", subcommands = CommandLine.HelpCommand.class)
public final class Harness {
  /** A slow machine runs for longer rather than testing less. */
  private static final long FAULTS_PER_MINUTE = 7;

  private Harness() {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Harness())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Command(description = "Inflicts seeded faults under traffic, then checks the promises.")
  int soak(
      @Parameters(paramLabel = "MINUTES") int minutes, @Parameters(paramLabel = "SEED") long seed)
      throws IOException {
    return new Soak(new Lab("soak-" + seed), seed)
        .run(Round.shuffled(seed), Duration.ofMinutes(minutes), minutes * FAULTS_PER_MINUTE);
  }

  @Command(description = "As soak, with just these faults, one after another.")
  int faults(
      @Parameters(paramLabel = "SEED", index = "0") long seed,
      @Parameters(
              paramLabel = "FAULT",
              index = "1..*",
              arity = "1..*",
              description = "${COMPLETION-CANDIDATES}")
          List<Fault> faults)
      throws IOException {
    return new Soak(new Lab("faults-" + seed), seed)
        .run(Round.each(faults, seed), Duration.ZERO, faults.size());
  }

  @Command(description = "Measures how long a shard stops firing when its leader fails.")
  int failover(
      @Parameters(
              paramLabel = "TRIALS",
              defaultValue = "20",
              description = "For each kind of fault. 20 by default.")
          int trials)
      throws IOException {
    return new Failover(new Lab("failover")).run(trials);
  }
}
