package io.tickwell.it.scenarios;

import io.tickwell.it.process.Checkout;
import io.tickwell.it.process.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Stand-ins for {@code bin/tickwell} that change the surroundings of a node's process alone. */
public final class Launchers {
  private static final String SCRIPT =
      """
      #!/bin/sh
      set -eu
      for flag; do
        case $flag in
          --node-id=*) node=${flag#*=} ;;
          --data=*) data=${flag#*=} ;;
        esac
      done
      set -- '%s' "$@"
      %s
      exec "$@"
      """;

  private Launchers() {}

  /**
   * Writes a launcher that runs {@code lines} first. They have the node's id in {@code $node}, its
   * directory in {@code $data} and its whole command in {@code $@}.
   */
  public static Path write(String name, String lines) throws IOException {
    Path directory =
        Files.createDirectories(Checkout.root().resolve("it-tests/target/launchers").resolve(name));
    Path launcher = directory.resolve("tickwell");
    Path text =
        Files.writeString(directory.resolve("text"), SCRIPT.formatted(Checkout.launcher(), lines));
    // Linux refuses to run a file while a process that forked during its writing holds it open.
    Command.of("install", text.toString(), launcher.toString()).output();
    return launcher;
  }
}
