package io.tickwell.server.leader.state;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.tickwell.wheel.TimingWheel;

/**
 * The hot tasks: those that are committed, pending, not held and in memory. Each waits in the wheel
 * until it is due, and then in its queue for a worker.
 */
public final class Schedule {
  /** A task's objects and map entries, apart from its key and record. */
  private static final int OVERHEAD_BYTES = 370;

  private final TimingWheel<LiveTask> wheel;
  private final TimingWheel<QueueState> alarms;
  private final Queues queues;
  private final ShardTime time;

  Schedule(Queues queues, ShardTime time) {
    this.queues = queues;
    this.time = time;
    wheel = new TimingWheel<>(time.millis());
    alarms = new TimingWheel<>(time.millis());
  }

  /** Moves at most this many tasks on towards their queues. */
  public void advance(int budget) {
    wheel.advance(time.millis(), budget, this::fallDue);
    alarms.advance(time.millis(), budget, queues::wake);
  }

  /** The first millisecond at which {@link #advance} has work. */
  public long nextWork() {
    return Math.min(wheel.nextWork(), alarms.nextWork());
  }

  /** Stops waiting for a session. With the last one, the tasks that nobody reported may fire. */
  public void stopAwaiting(QueueState queue, long session) {
    Doubt doubt = queue.doubt();
    if (doubt.awaited.remove(session) && !doubt.isOpen()) {
      // Those that were in doubt are older, and go first.
      queue.ready.moveTo(doubt.parked);
      doubt.parked.moveTo(queue.ready);
      queues.wake(queue);
    }
  }

  void admit(LiveTask task) {
    QueueState queue = task.queue();
    task.chargedBytes =
        OVERHEAD_BYTES
            + task.key().nameLength()
            + requireNonNull(task.record()).getSerializedSize();
    queue.hotBytes += task.chargedBytes;
    if (task.fireTime() > queue.latestHotTime) {
      queue.latestHotTime = task.fireTime();
      queues.tendAgain(queue);
    }
    if (task.fireTime() <= time.millis()) {
      fallDue(task);
    } else {
      wheel.schedule(task, task.fireTime());
    }
  }

  void remove(LiveTask task) {
    if (task.chargedBytes > 0) {
      QueueState queue = task.queue();
      if (!wheel.cancel(task)) {
        checkState(queue.ready.remove(task) || queue.doubt().parked.remove(task));
        queue.dueBytes -= task.chargedBytes;
      }
      queue.hotBytes -= task.chargedBytes;
      task.chargedBytes = 0;
    }
  }

  /** Wakes the queue at this time, unless it is to be woken sooner. */
  public void wakeAt(QueueState queue, long millis) {
    if (!queue.isScheduled() || millis < queue.deadline()) {
      alarms.schedule(queue, millis);
    }
  }

  private void fallDue(LiveTask task) {
    QueueState queue = task.queue();
    queue.dueBytes += task.chargedBytes;
    if (task.isInDoubt()) {
      queue.doubt().parked.add(task);
    } else if (queue.ready.add(task) && queue.ready.size() == 1) {
      queues.wake(queue);
    }
  }
}
