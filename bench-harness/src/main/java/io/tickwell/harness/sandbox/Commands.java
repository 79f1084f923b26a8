package io.tickwell.harness.sandbox;

import io.tickwell.cli.text.Durations;
import java.io.IOException;
import java.time.Duration;
import picocli.CommandLine;

/** Runs the harness's own commands, and the programs that they call. */
public final class Commands {
  private Commands() {}

  /** Parses the arguments into a picocli command and runs it. A failure gets one line. */
  public static int execute(CommandLine command, String... arguments) {
    return command
        .registerConverter(Duration.class, Durations::parse)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((e, unused) -> complain(command, e, 2))
        .setExecutionExceptionHandler(
            (e, failed, parsed) ->
                complain(command, e, e instanceof IllegalArgumentException ? 2 : 1))
        .execute(arguments);
  }

  /** Runs a program to its end, with its errors on ours, and throws unless it succeeds. */
  public static void call(ProcessBuilder program) throws IOException, InterruptedException {
    int status = program.redirectError(ProcessBuilder.Redirect.INHERIT).start().waitFor();
    if (status != 0) {
      throw new IOException(String.join(" ", program.command()) + " exited with " + status);
    }
  }

  private static int complain(CommandLine command, Exception e, int status) {
    command.getErr().println(command.getCommandName() + ": " + e.getMessage());
    return status;
  }
}
