package io.tickwell.wheelbench.threaded;

import io.tickwell.wheelbench.Batch;
import java.util.ArrayDeque;
import java.util.Queue;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.server.util.timer.SystemTimer;
import org.apache.kafka.server.util.timer.TimerTask;
import org.jspecify.annotations.Nullable;

/**
 * With enough slots that nothing cascades. One thread drives it, as Kafka's reaper does, and it
 * always runs callbacks on a second.
 */
final class KafkaTimer implements ThreadedTimers {
  private static final long REAPER_WAIT_MILLIS = 200;

  private final Queue<Runnable> interposed = new ArrayDeque<>();
  private final Thread reaper = new Thread(this::reap);
  private final SystemTimer timer;
  private final Batch batch;
  private final TimerTask[] handles;

  KafkaTimer(Batch batch, int slots) {
    this.batch = batch;
    handles = new TimerTask[batch.size()];
    timer = new SystemTimer("kafka", 1, slots, Time.SYSTEM.hiResClockMs());
    reaper.start();
  }

  @Override
  public void add(int id, int delayMillis) {
    handles[id] =
        new TimerTask(delayMillis) {
          @Override
          public void run() {
            batch.expire(id);
          }
        };
    timer.add(handles[id]);
  }

  /** Kafka's cancel gives no answer, so only the later check of the size shows that it worked. */
  @Override
  public boolean cancel(int id) {
    handles[id].cancel();
    return true;
  }

  @Override
  public synchronized void interpose(Runnable action) {
    TimerTask wakeUp =
        new TimerTask(1) {
          @Override
          public void run() {}
        };
    timer.add(wakeUp);
    interposed.add(
        () -> {
          wakeUp.cancel();
          action.run();
        });
  }

  private synchronized @Nullable Runnable takeInterposed() {
    return interposed.poll();
  }

  @Override
  public long size() {
    return timer.size();
  }

  @Override
  public void close() {
    reaper.interrupt();
    timer.close();
  }

  private void reap() {
    try {
      while (true) {
        timer.advanceClock(REAPER_WAIT_MILLIS);
        Runnable action = takeInterposed();
        if (action != null) {
          action.run();
        }
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }
}
