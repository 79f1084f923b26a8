package io.tickwell.harness.sandbox;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;

/** Where things are in the checkout that the harness was started from. */
public final class Checkout {
  static final String PROPERTY = "tickwell.root";

  private Checkout() {}

  public static Path root() {
    return Path.of(
        requireNonNull(System.getProperty(PROPERTY), "run bench/compare or bench/scale"));
  }

  /** The distribution's {@code bin/tickwell}. */
  public static Path launcher() {
    return root().resolve("cli/target/tickwell/bin/tickwell");
  }

  public static Path serverScript(String server) {
    return root().resolve("bench-harness/servers/" + server + ".sh");
  }
}
