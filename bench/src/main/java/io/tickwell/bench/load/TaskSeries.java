package io.tickwell.bench.load;

import io.tickwell.client.CancelResult;
import io.tickwell.client.Firing;
import io.tickwell.client.Task;
import io.tickwell.client.TaskQueue;
import io.tickwell.client.Tickwell;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * Numbered tasks in a queue that nobody else uses. An id follows from the number, so millions can
 * be cancelled without having been stored. A payload starts with the number and the due time, so
 * that lateness does not rest on the cluster's word.
 */
public final class TaskSeries {
  public static final int SMALLEST_PAYLOAD = Integer.BYTES + Long.BYTES;

  /** Odd, so that multiplying by it scatters the numbers and never maps two to one. */
  private static final long SCATTER = 0x9E3779B97F4A7C15L;

  private final long salt = ThreadLocalRandom.current().nextLong();
  private final AtomicInteger made = new AtomicInteger();
  private final AtomicLong lastDueMillis = new AtomicLong();
  private final TaskQueue queue;
  private final int payloadBytes;

  public TaskSeries(Tickwell tickwell, String queuePrefix, int payloadBytes) {
    this.queue = tickwell.queue(queuePrefix + "-" + HexFormat.of().toHexDigits(salt));
    this.payloadBytes = payloadBytes;
  }

  public TaskQueue queue() {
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

  public Task task(int number, long dueMillis) {
    made.accumulateAndGet(number + 1, Math::max);
    lastDueMillis.accumulateAndGet(dueMillis, Math::max);
    byte[] payload = new byte[payloadBytes];
    ThreadLocalRandom.current().nextBytes(payload);
    ByteBuffer.wrap(payload).putInt(number).putLong(dueMillis);
    return Task.withId(id(number)).at(Instant.ofEpochMilli(dueMillis)).data(payload);
  }

  public List<CancelResult> cancel(IntStream numbers) {
    List<String> ids = numbers.mapToObj(this::id).toList();
    return ids.isEmpty() ? List.of() : queue.cancelAll(ids);
  }

  /** The latest due time of any task made. */
  long lastDueMillis() {
    return lastDueMillis.get();
  }

  /** What a task's payload says about it. */
  record Label(int number, long dueMillis) {
    static Label of(Firing firing) {
      ByteBuffer payload = ByteBuffer.wrap(firing.data());
      return new Label(payload.getInt(), payload.getLong());
    }
  }
}
