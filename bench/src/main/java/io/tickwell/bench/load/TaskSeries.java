package io.tickwell.bench.load;

import io.tickwell.bench.driver.Timer;
import io.tickwell.bench.driver.TimerQueue;
import io.tickwell.bench.measure.Tally;
import io.tickwell.client.CancelResult;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * Numbered tasks in a queue that nobody else uses. An id follows from the number, so millions can
 * be cancelled without having been stored.
 */
public final class TaskSeries {
  /** Odd, so that multiplying by it scatters the numbers and never maps two to one. */
  private static final long SCATTER = 0x9E3779B97F4A7C15L;

  private final long salt = ThreadLocalRandom.current().nextLong();
  private final AtomicInteger made = new AtomicInteger();
  private final AtomicLong lastDueMillis = new AtomicLong();
  private final TimerQueue queue;
  private final int payloadBytes;

  public TaskSeries(TimerQueue queue, int payloadBytes) {
    this.queue = queue;
    this.payloadBytes = payloadBytes;
  }

  public TimerQueue queue() {
    return queue;
  }

  /** One more than the highest number made so far. */
  public int size() {
    return made.get();
  }

  /** Sixteen random-looking characters. */
  private String id(int number) {
    return HexFormat.of().toHexDigits((salt + number) * SCATTER);
  }

  /** A task whose payload is its {@link Label}, then random bytes. */
  public Timer task(int number, long dueMillis) {
    made.accumulateAndGet(number + 1, Math::max);
    lastDueMillis.accumulateAndGet(dueMillis, Math::max);
    byte[] payload = new byte[payloadBytes];
    ThreadLocalRandom.current().nextBytes(payload);
    new Label(number, dueMillis).writeTo(payload);
    return new Timer(id(number), dueMillis, payload);
  }

  /** Cancels these tasks, and tells the tally the answers. */
  public void cancel(IntStream numbers, Tally tally) {
    int[] unwanted = numbers.toArray();
    List<CancelResult.Outcome> outcomes = cancel(Arrays.stream(unwanted));
    for (int i = 0; i < unwanted.length; i++) {
      tally.cancelAnswered(unwanted[i], outcomes.get(i));
    }
  }

  List<CancelResult.Outcome> cancel(IntStream numbers) {
    List<String> ids = numbers.mapToObj(this::id).toList();
    try {
      return ids.isEmpty() ? List.of() : queue.cancelAll(ids);
    } catch (Exception e) {
      throw Threads.unchecked(e);
    }
  }

  /** The latest due time of any task made. */
  long lastDueMillis() {
    return lastDueMillis.get();
  }
}
