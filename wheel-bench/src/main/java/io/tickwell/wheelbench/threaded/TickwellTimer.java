package io.tickwell.wheelbench.threaded;

import io.tickwell.wheel.TimerHandle;
import io.tickwell.wheel.WheelTimer;
import io.tickwell.wheelbench.Batch;
import java.time.Duration;

/** With its defaults, and callbacks on its own thread. */
final class TickwellTimer implements ThreadedTimers {
  private final WheelTimer timer = WheelTimer.builder(Runnable::run).build();
  private final Batch batch;
  private final TimerHandle[] handles;

  TickwellTimer(Batch batch) {
    this.batch = batch;
    handles = new TimerHandle[batch.size()];
  }

  @Override
  public void add(int id, int delayMillis) {
    handles[id] = timer.schedule(Duration.ofMillis(delayMillis), () -> batch.expire(id));
  }

  @Override
  public boolean cancel(int id) {
    return handles[id].cancel();
  }

  @Override
  public void interpose(Runnable action) {
    timer.execute(action);
  }

  @Override
  public long size() {
    return timer.pending();
  }

  @Override
  public void close() {
    timer.close();
  }
}
