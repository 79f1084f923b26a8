package io.tickwell.cli;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.ExitCode;

/** Lets a command answer SIGTERM and Ctrl-C in its own way, and still choose the exit status. */
final class Shutdown {
  /** Longer than a worker's drain. It ends a command that hangs while stopping. */
  private static final int PATIENCE_SECONDS = 120;

  private static final CompletableFuture<Integer> STATUS = new CompletableFuture<>();

  private Shutdown() {}

  /** On a signal, runs {@code stop} and holds the JVM until the command has returned. */
  static void onSignal(Runnable stop) {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stopAndHalt(stop), "shutdown"));
  }

  /** On a signal, interrupts the calling thread. */
  static void interruptOnSignal() {
    onSignal(Thread.currentThread()::interrupt);
  }

  static void exit(int status) {
    STATUS.complete(status);
    System.exit(status);
  }

  private static void stopAndHalt(Runnable stop) {
    if (!STATUS.isDone()) {
      stop.run();
      STATUS.completeOnTimeout(ExitCode.SOFTWARE, PATIENCE_SECONDS, SECONDS);
      Runtime.getRuntime().halt(STATUS.join());
    }
  }
}
