package io.tickwell.it.process;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Skips a test that the machine cannot run, or with CI=true fails it. */
public final class Needs {
  private Needs() {}

  /** The path of a program on PATH. */
  public static String program(String name) {
    return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .map(directory -> Path.of(directory, name).toAbsolutePath())
        .filter(Files::isExecutable)
        .findFirst()
        .map(Path::toString)
        .orElseGet(() -> lacks(name + " is not on PATH"));
  }

  public static void root() {
    if (!Command.of("id", "-u").output().strip().equals("0")) {
      lacks("this test needs root");
    }
  }

  private static String lacks(String why) {
    if ("true".equals(System.getenv("CI"))) {
      return fail(why);
    }
    // Maven counts skipped tests but does not print their reasons.
    System.err.println("Skipped: " + why);
    return abort(why);
  }
}
