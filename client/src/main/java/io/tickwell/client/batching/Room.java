package io.tickwell.client.batching;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.primitives.Ints;
import io.grpc.Deadline;
import io.grpc.Status;
import io.tickwell.client.routing.CallFailure;
import java.util.concurrent.Semaphore;

/** A limit on how much may be pending. Callers get room in the order in which they asked. */
public final class Room {
  private final int limit;
  private final Semaphore free;

  public Room(long limit) {
    this.limit = Ints.saturatedCast(limit);
    free = new Semaphore(this.limit, true);
  }

  public int limit() {
    return limit;
  }

  /**
   * Waits for room.
   *
   * @throws CallFailure at the deadline, or if the thread is interrupted
   */
  public void take(int amount, Deadline deadline) {
    try {
      if (!free.tryAcquire(amount, deadline.timeRemaining(NANOSECONDS), NANOSECONDS)) {
        throw CallFailure.unsent(
            Status.RESOURCE_EXHAUSTED, "the client stayed at its pending limit until the deadline");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw CallFailure.unsent(Status.CANCELLED, "interrupted before the call was sent");
    }
  }

  public void give(int amount) {
    free.release(amount);
  }
}
