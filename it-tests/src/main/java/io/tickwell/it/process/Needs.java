package io.tickwell.it.process;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Skips a test that the machine cannot run. */
public final class Needs {
  private Needs() {}

  /** The program's path. If PATH lacks it the test is skipped, or with CI=true fails. */
  public static String program(String name) {
    String missing = name + " is not on PATH";
    return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .map(directory -> Path.of(directory, name).toAbsolutePath())
        .filter(Files::isExecutable)
        .findFirst()
        .map(Path::toString)
        .orElseGet(() -> "true".equals(System.getenv("CI")) ? fail(missing) : abort(missing));
  }

  public static void root() {
    assumeTrue(Command.of("id", "-u").output().strip().equals("0"), "this test needs root");
  }
}
