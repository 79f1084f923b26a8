package io.tickwell.wheelbench.threaded;

import io.tickwell.wheelbench.Batch;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** With one thread, and with cancels that free their timers as the wheels' do. */
final class JdkExecutor implements ThreadedTimers {
  private final ScheduledThreadPoolExecutor executor = new ScheduledThreadPoolExecutor(1);
  private final Batch batch;
  private final Future<?>[] handles;

  JdkExecutor(Batch batch) {
    this.batch = batch;
    handles = new Future<?>[batch.size()];
    executor.setRemoveOnCancelPolicy(true);
  }

  @Override
  public void add(int id, int delayMillis) {
    // A Callable, because a Runnable would be wrapped in one.
    handles[id] =
        executor.schedule(
            () -> {
              batch.expire(id);
              return null;
            },
            delayMillis,
            TimeUnit.MILLISECONDS);
  }

  @Override
  public boolean cancel(int id) {
    return handles[id].cancel(false);
  }

  @Override
  public void interpose(Runnable action) {
    executor.execute(action);
  }

  @Override
  public long size() {
    return executor.getQueue().size();
  }

  @Override
  public void close() {
    executor.shutdownNow();
  }
}
