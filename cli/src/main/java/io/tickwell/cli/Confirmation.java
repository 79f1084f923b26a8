package io.tickwell.cli;

import java.io.Console;
import java.io.IOException;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** Makes a command that destroys tasks ask first. */
final class Confirmation {
  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask. Required unless input and output are a terminal.")
  private boolean yes;

  /** Returns only if the command may go on. */
  @SuppressWarnings("SystemConsoleNull") // Where there is always one, an empty input declines.
  void require(Supplier<String> question) throws IOException {
    if (yes) {
      return;
    }
    Console console = System.console();
    if (console == null) {
      throw new IllegalArgumentException(
          "this cannot be undone, and there is no terminal to ask on; give --yes");
    }
    String answer = console.readLine("%s [y/N] ", question.get());
    if (answer == null || !answer.strip().matches("(?i)y|yes")) {
      throw new IOException("not confirmed, so nothing changed");
    }
  }
}
