package io.tickwell.harness.adapter;

/** Threads whose failure fails the run, so that no error hides inside a result. */
final class Background {
  /** A loop that runs until the process ends. */
  @FunctionalInterface
  interface Loop {
    void run() throws Exception;
  }

  private Background() {}

  static void start(Loop loop) {
    Thread thread =
        new Thread(
            () -> {
              try {
                loop.run();
              } catch (Exception e) {
                fail(e);
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  /** For callbacks too, whose library would swallow an exception. */
  static void fail(Throwable cause) {
    Thread thread = Thread.currentThread();
    thread.getUncaughtExceptionHandler().uncaughtException(thread, cause);
  }
}
