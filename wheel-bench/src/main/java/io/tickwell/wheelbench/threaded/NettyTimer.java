package io.tickwell.wheelbench.threaded;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.util.HashedWheelTimer;
import io.netty.util.Timeout;
import io.tickwell.wheelbench.Batch;
import java.util.concurrent.Executors;

/** With enough slots that no timer laps, no leak detection, and callbacks on its own thread. */
final class NettyTimer implements ThreadedTimers {
  private final HashedWheelTimer timer;
  private final Batch batch;
  private final Timeout[] handles;

  NettyTimer(Batch batch, int slots) {
    this.batch = batch;
    handles = new Timeout[batch.size()];
    timer = new HashedWheelTimer(Executors.defaultThreadFactory(), 1, MILLISECONDS, slots, false);
  }

  @Override
  public void add(int id, int delayMillis) {
    handles[id] = timer.newTimeout(timeout -> batch.expire(id), delayMillis, MILLISECONDS);
  }

  @Override
  public boolean cancel(int id) {
    return handles[id].cancel();
  }

  @Override
  public void interpose(Runnable action) {
    timer.newTimeout(timeout -> action.run(), 0, MILLISECONDS);
  }

  @Override
  public long size() {
    return timer.pendingTimeouts();
  }

  @Override
  public void close() {
    timer.stop();
  }
}
