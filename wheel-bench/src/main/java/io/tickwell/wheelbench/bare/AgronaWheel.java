package io.tickwell.wheelbench.bare;

import io.tickwell.wheelbench.Batch;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.agrona.BitUtil;
import org.agrona.DeadlineTimerWheel;

/**
 * Sized from the batch, so that it neither laps nor grows. The wheel holds only deadlines. A flat
 * table finds the caller's timer from the wheel's id, which is a spoke and a place in it.
 */
final class AgronaWheel implements BareTimers {
  private final DeadlineTimerWheel wheel;
  private final DeadlineTimerWheel.TimerHandler expired;
  private final int placesPerSpoke;
  private final int[] ids;
  private final long[] handles;

  AgronaWheel(Batch batch) {
    int spokes = BitUtil.findNextPositivePowerOfTwo(BareBenchmark.SPAN_MILLIS);
    int[] crowds = new int[spokes];
    for (int id = 0; id < batch.size(); id++) {
      crowds[batch.millis(id)]++;
    }
    placesPerSpoke = BitUtil.findNextPositivePowerOfTwo(Arrays.stream(crowds).max().orElseThrow());
    wheel = new DeadlineTimerWheel(TimeUnit.MILLISECONDS, 0, 1, spokes, placesPerSpoke);
    ids = new int[spokes * placesPerSpoke];
    handles = new long[batch.size()];
    expired =
        (unit, now, handle) -> {
          // The clock is at the end of a tick: see advance.
          batch.expire(ids[indexOf(handle)], handle >> Integer.SIZE, now - 1);
          return true;
        };
  }

  @Override
  public void add(int id, long deadline) {
    handles[id] = wheel.scheduleTimer(deadline);
    ids[indexOf(handles[id])] = id;
  }

  @Override
  public boolean cancel(int id) {
    return wheel.cancelTimer(handles[id]);
  }

  /** A poll at the end of the tick empties the spoke and moves on, in a single scan. */
  @Override
  public void advance(long now) {
    wheel.poll(now + 1, expired, Integer.MAX_VALUE);
  }

  @Override
  public long size() {
    return wheel.timerCount();
  }

  private int indexOf(long handle) {
    return (int) (handle >> Integer.SIZE) * placesPerSpoke + (int) handle;
  }
}
