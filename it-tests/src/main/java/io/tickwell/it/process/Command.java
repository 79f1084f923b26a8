package io.tickwell.it.process;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A program to run. It sees none of the TICKWELL_ variables of the shell that began the tests. */
public final class Command {
  private final ProcessBuilder builder;

  private Command(List<String> words) {
    builder = new ProcessBuilder(words);
    builder.environment().keySet().removeIf(name -> name.startsWith("TICKWELL_"));
  }

  public static Command of(String... words) {
    return of(List.of(words));
  }

  public static Command of(List<String> words) {
    return new Command(words);
  }

  /** The distribution's {@code bin/tickwell}. */
  public static Command tickwell(String... arguments) {
    return of(Checkout.launcher().toString()).and(arguments);
  }

  /** Appends arguments. */
  public Command and(String... arguments) {
    builder.command(Stream.concat(builder.command().stream(), Stream.of(arguments)).toList());
    return this;
  }

  public Command with(Map<String, String> variables) {
    builder.environment().putAll(variables);
    return this;
  }

  public Command in(Path directory) {
    builder.directory(directory.toFile());
    return this;
  }

  public Running start() {
    return new Running(builder);
  }

  public Finished run() {
    try (Running running = start()) {
      return running.finish();
    }
  }

  /** Runs it and gives its standard output, failing unless it exits with 0. */
  public String output() {
    return run().output();
  }
}
