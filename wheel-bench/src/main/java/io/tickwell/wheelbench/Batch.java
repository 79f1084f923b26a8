package io.tickwell.wheelbench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** The seeded timers of one measurement, numbered from 0, and a record of which have expired. */
public final class Batch {
  private final int[] millis;
  private final int[] cancelOrder;
  private byte[] expiries = {};
  private CompletableFuture<Boolean> allExpired = new CompletableFuture<>();
  private int expired;

  /** Spreads the timers at random over [firstMillis, endMillis). */
  public Batch(int size, int firstMillis, int endMillis) {
    Random random = new Random(1);
    millis = random.ints(size, firstMillis, endMillis).toArray();
    List<Integer> ids = new ArrayList<>(IntStream.range(0, size).boxed().toList());
    Collections.shuffle(ids, random);
    cancelOrder = ids.stream().mapToInt(Integer::intValue).toArray();
    reset();
  }

  public void reset() {
    expiries = new byte[millis.length];
    allExpired = new CompletableFuture<>();
    expired = 0;
  }

  public int size() {
    return millis.length;
  }

  public int millis(int id) {
    return millis[id];
  }

  /** The timer to cancel in the given turn. The order is random. */
  public int toCancel(int turn) {
    return cancelOrder[turn];
  }

  /** Every contestant's callback. One thread at a time calls it. */
  public void expire(int id) {
    expiries[id]++;
    if (++expired == expiries.length) {
      allExpired.complete(true);
    }
  }

  /** The callback on a simulated clock, where each timer must expire at exactly its time. */
  public void expire(int id, long deadline, long now) {
    check(deadline == now, "a timer expired at the wrong time");
    expire(id);
  }

  public boolean anyExpired() {
    return expired > 0;
  }

  public void awaitAllExpired() {
    check(allExpired.completeOnTimeout(false, 1, TimeUnit.MINUTES).join(), "timers were lost");
  }

  public void checkEachExpired(int times) {
    for (int id = 0; id < expiries.length; id++) {
      if (expiries[id] != times) {
        throw new IllegalStateException(
            "timer %d expired %d times, not %d".formatted(id, expiries[id], times));
      }
    }
  }

  public static void check(boolean holds, String problem) {
    if (!holds) {
      throw new IllegalStateException(problem);
    }
  }
}
