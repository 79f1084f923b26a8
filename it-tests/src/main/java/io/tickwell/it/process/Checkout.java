package io.tickwell.it.process;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;

/** Places in the source tree under test. */
public final class Checkout {
  private Checkout() {}

  public static Path root() {
    return Path.of(
        requireNonNull(
            System.getProperty("tickwell.root"), "tickwell.root is unset: run mvn verify"));
  }

  public static Path distribution() {
    return root().resolve("cli/target/tickwell");
  }

  public static Path launcher() {
    return distribution().resolve("bin/tickwell");
  }
}
