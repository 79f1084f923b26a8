package io.tickwell.bench.cluster;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;

/** Starts processes that cannot outlive this JVM, even if it gets SIGKILL and runs no hook. */
public final class TetheredProcess {
  /** Nothing is ever written to its input, so the read ends only when this JVM does. */
  private static final String WATCHDOG = "trap '' HUP INT TERM; read -r line; kill -KILL \"$1\"";

  private TetheredProcess() {}

  public static Process start(ProcessBuilder builder) throws IOException {
    Process process = builder.start();
    try {
      Process watchdog =
          new ProcessBuilder("/bin/sh", "-c", WATCHDOG, "watchdog", Long.toString(process.pid()))
              .redirectOutput(Redirect.DISCARD)
              .redirectError(Redirect.DISCARD)
              .start();
      // The process id may be reused from now on. Process.destroy would also close the pipe.
      process.onExit().thenRun(watchdog.toHandle()::destroyForcibly);
    } catch (IOException e) {
      process.destroyForcibly();
      throw e;
    }
    return process;
  }
}
