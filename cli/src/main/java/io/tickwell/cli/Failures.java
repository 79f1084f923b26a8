package io.tickwell.cli;

import static java.util.Objects.requireNonNullElse;

import io.grpc.Status;
import io.tickwell.cli.text.Escapes;
import io.tickwell.cli.text.Secrets;
import io.tickwell.client.TickwellException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns what went wrong into one line on standard error, and an exit status. */
final class Failures {
  private Failures() {}

  static int wrongUsage(ParameterException problem, String[] arguments) {
    CommandLine command = problem.getCommandLine();
    String message =
        Secrets.hideValues(String.valueOf(problem.getMessage()), List.of(arguments))
            .replaceFirst("^Error: ", "");
    if (problem instanceof UnmatchedArgumentException unmatched
        && !unmatched.getSuggestions().isEmpty()) {
      message += "; did you mean " + unmatched.getSuggestions().get(0) + "?";
    } else if (!command.getSubcommands().isEmpty()) {
      message += "; the commands are " + String.join(", ", command.getSubcommands().keySet());
    }
    print(command, message + " (see '" + command.getCommandSpec().qualifiedName() + " --help')");
    return ExitCode.USAGE;
  }

  static int report(Throwable problem, CommandLine command) {
    if (problem instanceof ExecutionException && problem.getCause() != null) {
      return report(problem.getCause(), command);
    }
    print(command, describe(problem));
    if (isABug(problem)) {
      problem.printStackTrace(command.getErr());
    }
    boolean invalid =
        problem instanceof IllegalArgumentException
            || (problem instanceof TickwellException call
                && call.code() == Status.Code.INVALID_ARGUMENT);
    return invalid ? ExitCode.USAGE : ExitCode.SOFTWARE;
  }

  static void print(CommandLine command, String message) {
    command.getErr().println("tickwell: " + Escapes.line(Secrets.hide(message)));
  }

  private static String describe(Throwable problem) {
    if (problem instanceof InterruptedException) {
      return "interrupted";
    } else if (problem instanceof NoSuchFileException missing) {
      return missing.getFile() + ": no such file or directory";
    } else if (problem instanceof AccessDeniedException denied) {
      return denied.getFile() + ": permission denied";
    }
    return requireNonNullElse(problem.getMessage(), problem.toString());
  }

  private static boolean isABug(Throwable problem) {
    return problem instanceof RuntimeException
        && !(problem instanceof TickwellException || problem instanceof IllegalArgumentException);
  }
}
