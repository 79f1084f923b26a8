package io.tickwell.wheelbench.bare;

import io.tickwell.wheel.TimingWheel;
import io.tickwell.wheel.WheelEntry;
import io.tickwell.wheelbench.Batch;
import java.util.function.Consumer;

final class TickwellWheel implements BareTimers {
  private static final class Timer extends WheelEntry {
    final int id;

    Timer(int id) {
      this.id = id;
    }
  }

  private final TimingWheel<Timer> wheel = new TimingWheel<>(0);
  private final Timer[] handles;
  private final Consumer<Timer> expired;
  private long now;

  TickwellWheel(Batch batch) {
    handles = new Timer[batch.size()];
    expired = timer -> batch.expire(timer.id, timer.deadline(), now);
  }

  @Override
  public void add(int id, long deadline) {
    handles[id] = new Timer(id);
    wheel.schedule(handles[id], deadline);
  }

  @Override
  public boolean cancel(int id) {
    return wheel.cancel(handles[id]);
  }

  @Override
  public void advance(long now) {
    this.now = now;
    wheel.advance(now, Integer.MAX_VALUE, expired);
  }

  @Override
  public long size() {
    return wheel.size();
  }
}
