package io.tickwell.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tickwell.cli.text.Durations;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The entry point. */
@Command(
    name = "tickwell",
    description = "A durable timer cluster.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    sortOptions = false,
    sortSynopsis = false,
    usageHelpWidth = 100,
    subcommands = {
      ServeCommand.class,
      TaskCommand.class,
      WorkCommand.class,
      QueueCommand.class,
      CronCommand.class,
      ClusterCommand.class,
      BenchCommand.class,
      DemoCommand.class,
      CommandLine.HelpCommand.class
    })
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    // gRPC and the SDK warn here of failures that the commands report themselves.
    Logger.getLogger("").setLevel(Level.SEVERE);
    CommandLine command =
        commandLine(System.getenv())
            .setOut(writer(FileDescriptor.out))
            .setErr(writer(FileDescriptor.err));
    Shutdown.exit(command.execute(arguments));
  }

  static CommandLine commandLine(Map<String, String> environment) {
    return new CommandLine(new Main())
        // Otherwise --text @name would send the contents of a file.
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setDefaultValueProvider(new EnvironmentDefaults(environment))
        .registerConverter(String.class, Main::text)
        .registerConverter(Duration.class, Main::duration)
        .setParameterExceptionHandler(Failures::wrongUsage)
        .setExecutionExceptionHandler(
            (problem, command, parsed) -> Failures.report(problem, command));
  }

  /** The JVM has put this character for any bytes that are not UTF-8, which would merge two ids. */
  private static String text(String argument) {
    if (argument.indexOf('\uFFFD') >= 0) {
      throw new TypeConversionException("it is not valid UTF-8");
    }
    return argument;
  }

  private static Duration duration(String text) {
    try {
      return Durations.parse(text);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  /** Unlike one over {@code System.out}, this writer learns that its reader has gone. */
  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(new FileOutputStream(stream), true, UTF_8);
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"tickwell " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
