package io.tickwell.bench.load;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Repeats a step on several threads. */
public final class Threads {
  /** One turn of a thread's loop. */
  @FunctionalInterface
  public interface Step {
    /** Returns false once there is nothing more to do. */
    boolean run() throws Exception;
  }

  private Threads() {}

  /** Returns when every thread has ended. The first failure ends them all, and is thrown. */
  public static void repeat(int threads, Step step) throws InterruptedException {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    CompletionService<Boolean> loops = new ExecutorCompletionService<>(pool);
    try {
      for (int i = 0; i < threads; i++) {
        loops.submit(() -> loop(step));
      }
      for (int i = 0; i < threads; i++) {
        loops.take().get();
      }
    } catch (ExecutionException e) {
      throw unchecked(e);
    } finally {
      pool.shutdownNow();
      Uninterruptibles.awaitTerminationUninterruptibly(pool);
    }
  }

  static RuntimeException unchecked(Exception e) {
    Throwable cause = e instanceof ExecutionException ? e.getCause() : e;
    return cause instanceof RuntimeException same ? same : new IllegalStateException(cause);
  }

  private static boolean loop(Step step) throws Exception {
    boolean more = true;
    while (more && !Thread.currentThread().isInterrupted()) {
      more = step.run();
    }
    return more;
  }
}
