package io.tickwell.harness.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The first process in a sandbox. It runs one job, and leaves an answer or a failure. */
final class JobMain {
  static final String ANSWER = "answer.json";
  static final String FAILURE = "failure.txt";

  private JobMain() {}

  /** The arguments are the directory, the job's class and the job. */
  public static void main(String[] arguments) throws Exception {
    Path directory = Path.of(arguments[0]);
    Thread.setDefaultUncaughtExceptionHandler((thread, cause) -> fail(directory, cause));
    Commands.call(new ProcessBuilder("ip", "link", "set", "lo", "up"));
    Job<?> job = (Job<?>) Json.GSON.fromJson(arguments[2], Class.forName(arguments[1]));
    Files.writeString(directory.resolve(ANSWER), Json.GSON.toJson(job.run(directory)));
    // The servers are thrown away, so their clients need no orderly close.
    Runtime.getRuntime().halt(0);
  }

  private static synchronized void fail(Path directory, Throwable cause) {
    try {
      cause.printStackTrace(System.err);
      Files.writeString(directory.resolve(FAILURE), cause.toString());
    } catch (IOException e) {
      e.printStackTrace(System.err);
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }
}
