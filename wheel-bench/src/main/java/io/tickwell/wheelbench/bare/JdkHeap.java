package io.tickwell.wheelbench.bare;

import io.tickwell.wheelbench.Batch;
import java.util.PriorityQueue;

/** A presized heap. Its {@code remove} is linear, so cancels are flags and one sweep follows. */
final class JdkHeap implements BareTimers {
  private static final class Timer implements Comparable<Timer> {
    final int id;
    final long deadline;
    boolean ended;

    Timer(int id, long deadline) {
      this.id = id;
      this.deadline = deadline;
    }

    boolean end() {
      boolean wasPending = !ended;
      ended = true;
      return wasPending;
    }

    @Override
    public int compareTo(Timer other) {
      return Long.compare(deadline, other.deadline);
    }
  }

  private final Batch batch;
  private final PriorityQueue<Timer> heap;
  private final Timer[] handles;

  JdkHeap(Batch batch) {
    this.batch = batch;
    heap = new PriorityQueue<>(batch.size());
    handles = new Timer[batch.size()];
  }

  @Override
  public void add(int id, long deadline) {
    handles[id] = new Timer(id, deadline);
    heap.add(handles[id]);
  }

  @Override
  public boolean cancel(int id) {
    return handles[id].end();
  }

  @Override
  public void purge() {
    heap.removeIf(timer -> timer.ended);
  }

  @Override
  public void advance(long now) {
    for (Timer first = heap.peek(); first != null && first.deadline <= now; first = heap.peek()) {
      heap.remove();
      if (first.end()) {
        batch.expire(first.id, first.deadline, now);
      }
    }
  }

  @Override
  public long size() {
    return heap.size();
  }
}
