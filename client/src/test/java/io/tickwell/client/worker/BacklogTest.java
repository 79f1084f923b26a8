package io.tickwell.client.worker;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.tickwell.protocol.Limits;
import io.tickwell.v1.Firing;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BacklogTest {
  private static final int SHARDS = 3;
  private static final long QUICK_NANOS = 1000;
  private static final long LONG_AFTER = Backlog.PATIENCE_NANOS + 1;

  private final Backlog backlog = new Backlog(4);

  @Test
  void anyShardMayFillTheFreeHandlersAndNoMore() {
    assertThat(windows()).containsExactly(4, 4, 4);
    backlog.offer(delivery(0, 0));
    backlog.offer(delivery(0, 0));
    backlog.offer(delivery(1, 0));

    assertThat(windows()).containsExactly(3, 2, 1);
  }

  @Test
  void quickHandlersWidenTheWindowsAndSlowOnesNarrowThem() {
    run(200, QUICK_NANOS, 0);
    assertThat(windows()).allMatch(window -> window > 5000);

    run(3, SECONDS.toNanos(2), 0);
    assertThat(windows()).containsExactly(4, 4, 4);
  }

  @Test
  void largePayloadsKeepTheWindowsWithinTheBudget() {
    run(200, QUICK_NANOS, Limits.PAYLOAD_BYTES);

    assertThat((long) backlog.window(0, SHARDS) * SHARDS * Limits.PAYLOAD_BYTES)
        .isBetween(Backlog.BUDGET_BYTES / 4, Backlog.BUDGET_BYTES);
  }

  @Test
  void refusesFiringsOverTheBudget() {
    long accepted =
        IntStream.range(0, 200)
            .filter(i -> backlog.offer(delivery(0, Limits.PAYLOAD_BYTES)))
            .count();

    assertThat(accepted).isEqualTo(Backlog.BUDGET_BYTES / Limits.PAYLOAD_BYTES);
  }

  @Test
  void resultsThatCannotBeForgottenCloseTheWindows() {
    List<Delivery> finished = new ArrayList<>();
    for (int i = 0; i < 130; i++) {
      finished.add(start(0, Limits.PAYLOAD_BYTES));
      backlog.finished(finished.get(i), QUICK_NANOS);
    }
    assertThat(windows()).containsOnly(0);

    backlog.forgotten(finished);
    assertThat(windows()).doesNotContain(0);
  }

  @Test
  void firingsBehindStuckHandlersGoBackAndTheirShardsGoFirstInTurn() {
    run(200, QUICK_NANOS, 0);
    List<Delivery> stuck = Stream.generate(() -> start(0, 0)).limit(4).toList();
    backlog.offer(delivery(2, 0));
    backlog.offer(delivery(1, 0));
    assertThat(backlog.takeStale(Backlog.PATIENCE_NANOS)).isEmpty();

    assertThat(backlog.takeStale(LONG_AFTER)).hasSize(2);
    assertThat(windows()).containsOnly(0);
    backlog.finished(stuck.get(0), LONG_AFTER);
    assertThat(windows()).containsExactly(0, 0, 1);
    backlog.finished(start(2, 0), LONG_AFTER);
    assertThat(windows()).containsExactly(0, 1, 0);

    backlog.takeStale(2 * LONG_AFTER);
    assertThat(windows()).containsExactly(4, 1, 1);
  }

  @Test
  void anAbandonedHandlerKeepsItsPlaceUntilItReturns() {
    backlog.abandoned(start(0, 0));
    assertThat(windows()).containsOnly(3);

    backlog.abandonedReturned();
    assertThat(windows()).containsOnly(4);
  }

  private void run(int count, long nanos, int bytes) {
    for (int i = 0; i < count; i++) {
      Delivery delivery = start(i % SHARDS, bytes);
      backlog.finished(delivery, nanos);
      backlog.forgotten(List.of(delivery));
    }
  }

  private Delivery start(int shard, int bytes) {
    backlog.offer(delivery(shard, bytes));
    return backlog.take();
  }

  private List<Integer> windows() {
    return IntStream.range(0, SHARDS).mapToObj(shard -> backlog.window(shard, SHARDS)).toList();
  }

  private static Delivery delivery(int shard, int bytes) {
    return new Delivery(
        Firing.newBuilder().setData(ByteString.copyFrom(new byte[bytes])).build(), shard, 0);
  }
}
