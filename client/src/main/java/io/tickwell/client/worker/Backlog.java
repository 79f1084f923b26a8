package io.tickwell.client.worker;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.tickwell.protocol.Limits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The firings that wait for a handler, and how many more each shard may send. It does no I/O, is
 * not safe for concurrent use, and takes the time as monotonic nanoseconds.
 *
 * <p>A shard may fill the free handlers, and add its share of what the handlers get through in a
 * tenth of a second. So quick handlers never wait for the network, and slow ones hoard nothing.
 * When that guess is wrong, firings that have waited too long go back for another worker.
 */
final class Backlog {
  static final long PATIENCE_NANOS = SECONDS.toNanos(1);

  /** For waiting firings, and again for finished ones that cannot be forgotten yet. */
  static final long BUDGET_BYTES = 32 << 20;

  private static final long LOOKAHEAD_NANOS = MILLISECONDS.toNanos(100);
  private static final long TURN_NANOS = MILLISECONDS.toNanos(100);
  private static final double NEWEST_WEIGHT = 1.0 / 8;

  private final int concurrency;
  private final ArrayDeque<Delivery> waiting = new ArrayDeque<>();

  /** The shard of each waiting or running firing. */
  private final Multiset<Integer> occupying = HashMultiset.create();

  /** Shards whose firings went back. They go first in turn, or a nearer shard would starve them. */
  private final Set<Integer> owedTurn = new LinkedHashSet<>();

  private int abandoned;
  private long waitingBytes;
  private long finishedBytes;
  private long fullAt;
  private double meanBytes = 1;

  /** Handlers count as slow until they have shown otherwise. */
  private double meanNanos = PATIENCE_NANOS;

  private boolean stalled = true;

  Backlog(int concurrency) {
    this.concurrency = concurrency;
  }

  /** Returns false if there is no memory for it, so that it must be released. */
  boolean offer(Delivery delivery) {
    meanBytes += (delivery.bytes - meanBytes) * NEWEST_WEIGHT;
    if (waitingBytes > BUDGET_BYTES && isFull()) {
      return false;
    }
    owedTurn.remove(delivery.shard);
    waiting.add(delivery);
    waitingBytes += delivery.bytes;
    occupying.add(delivery.shard);
    return true;
  }

  boolean hasWaiting() {
    return !waiting.isEmpty();
  }

  /** The next firing to run. It is then reported as {@link #finished} or {@link #abandoned}. */
  @Nullable Delivery take() {
    Delivery delivery = waiting.poll();
    if (delivery != null) {
      waitingBytes -= delivery.bytes;
    }
    return delivery;
  }

  /** A firing that was taken goes back unstarted. */
  void passedOver(Delivery delivery) {
    occupying.remove(delivery.shard);
  }

  void finished(Delivery delivery, long tookNanos) {
    vacate(delivery);
    meanNanos += (tookNanos - meanNanos) * NEWEST_WEIGHT;
    stalled = false;
  }

  /** Its handler keeps a place until {@link #abandonedReturned}. */
  void abandoned(Delivery delivery) {
    vacate(delivery);
    abandoned++;
    stalled = true;
  }

  void abandonedReturned() {
    abandoned--;
  }

  /** Finished or abandoned firings no longer take memory. */
  void forgotten(List<Delivery> deliveries) {
    deliveries.forEach(delivery -> finishedBytes -= delivery.bytes);
  }

  /** Removes the firings that have waited too long. It must be called regularly. */
  List<Delivery> takeStale(long now) {
    if (isFull()) {
      fullAt = now;
    } else if (now - fullAt > TURN_NANOS) {
      owedTurn.clear();
    }
    List<Delivery> stale = takeWhile(delivery -> now - delivery.receivedAt > PATIENCE_NANOS);
    if (!stale.isEmpty()) {
      stale.forEach(delivery -> owedTurn.add(delivery.shard));
      meanNanos = Math.max(meanNanos, (double) PATIENCE_NANOS);
      stalled = true;
    }
    return stale;
  }

  List<Delivery> takeAll() {
    return takeWhile(delivery -> true);
  }

  int window(int shard, int shards) {
    if (finishedBytes > BUDGET_BYTES
        || (!owedTurn.isEmpty() && owedTurn.iterator().next() != shard)) {
      return 0;
    }
    int elsewhere = occupying.size() - occupying.count(shard) + abandoned;
    return lookahead(shards) + Math.max(0, concurrency - (isAhead(shards) ? 0 : elsewhere));
  }

  /** Whether windows are so wide that one firing more or less does not matter. */
  boolean isAhead(int shards) {
    return lookahead(shards) >= Math.max(concurrency, 64);
  }

  /** A power of two, so that it seldom changes. */
  private int lookahead(int shards) {
    double byTime = concurrency * (double) LOOKAHEAD_NANOS / Math.max(1, meanNanos);
    double share = Math.min(byTime, BUDGET_BYTES / meanBytes) / shards;
    return stalled ? 0 : Integer.highestOneBit((int) Math.min(share, Limits.WORKER_WINDOW));
  }

  private List<Delivery> takeWhile(Predicate<Delivery> condition) {
    List<Delivery> taken = new ArrayList<>();
    while (!waiting.isEmpty() && condition.test(waiting.getFirst())) {
      Delivery delivery = requireNonNull(take());
      occupying.remove(delivery.shard);
      taken.add(delivery);
    }
    return taken;
  }

  private void vacate(Delivery delivery) {
    occupying.remove(delivery.shard);
    finishedBytes += delivery.bytes;
  }

  private boolean isFull() {
    return occupying.size() + abandoned >= concurrency;
  }
}
