package io.tickwell.wheel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

/** Runs random histories against the wheel and a plain heap, which must agree at every step. */
class TimingWheelModelTest {
  @Property(tries = 300, seed = "1")
  void agreesWithAHeapOverAnySpanOfTime(
      @ForAll long seed,
      @ForAll @LongRange(min = 0) long start,
      @ForAll @IntRange(min = 1, max = 62) int spanBits) {
    new History(seed, start, spanBits, 60).run(500);
  }

  @Property(tries = 200, seed = "2")
  void agreesWithAHeapWhenManyEntriesShareATick(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 13) int spanBits) {
    // Just short of a boundary of three levels, so that crowded slots cascade.
    new History(seed, (1 << 24) - 20, spanBits, 200).run(1_000);
  }

  @Property(tries = 5, seed = "3")
  void agreesWithAHeapWhileBucketsGrowAndShrink(@ForAll long seed) {
    History history = new History(seed, 4_000, 8, 3 * Container.KEPT_CAPACITY);
    history.timers.forEach(timer -> history.schedule(timer, 5_000));
    history.timers.stream().filter(t -> history.random.nextInt(10) > 0).forEach(history::cancel);
    history.run(3_000);
  }

  private static final class Timer extends WheelEntry {
    long expectedDeadline;
    long order;
    boolean scheduledLate;
  }

  private static final class CallbackFailure extends RuntimeException {}

  private static final class History {
    final Random random;
    final List<Timer> timers;
    private final int spanBits;
    private final TimingWheel<Timer> wheel;
    private final PriorityQueue<Timer> heap =
        new PriorityQueue<>(
            Comparator.<Timer>comparingLong(timer -> timer.expectedDeadline)
                .thenComparingLong(timer -> timer.order));
    private long now;
    private long latestNow;
    private long scheduled;
    private int expiredInCall;

    History(long seed, long start, int spanBits, int timerCount) {
      this.random = new Random(seed);
      this.spanBits = spanBits;
      timers = Stream.generate(Timer::new).limit(timerCount).toList();
      wheel = new TimingWheel<>(start);
      now = start;
      latestNow = start;
    }

    void run(int steps) {
      for (int step = 0; step < steps; step++) {
        if (random.nextInt(3) == 0) {
          now = random.nextInt(3) == 0 && !heap.isEmpty() ? wheel.nextWork() : nearbyTick();
          advance(random.nextInt(4) == 0 ? Integer.MAX_VALUE : random.nextInt(6));
        } else {
          change();
        }
        assertThat(wheel.size()).isEqualTo(heap.size());
        assertThat(wheel.nextWork()).isLessThanOrEqualTo(earliestDeadline());
      }
      latestNow = Long.MAX_VALUE;
      now = Long.MAX_VALUE;
      wheel.advance(now, Integer.MAX_VALUE, this::checkExpiry);
      assertThat(heap).isEmpty();
      assertThat(wheel.nextWork()).isEqualTo(Long.MAX_VALUE);
    }

    void schedule(Timer timer, long deadline) {
      heap.remove(timer);
      timer.expectedDeadline = deadline;
      timer.order = scheduled++;
      timer.scheduledLate = deadline < latestNow;
      heap.add(timer);
      wheel.schedule(timer, deadline);
      assertThat(timer.isScheduled()).isTrue();
    }

    void cancel(Timer timer) {
      assertThat(wheel.cancel(timer)).isEqualTo(heap.remove(timer));
      assertThat(timer.isScheduled()).isFalse();
    }

    private void change() {
      switch (random.nextInt(5)) {
        case 0 -> cancel(anyTimer());
        case 1 -> schedule(anyTimer(), anyTimer().expectedDeadline);
        default -> schedule(anyTimer(), nearbyTick());
      }
    }

    private void advance(int budget) {
      latestNow = Math.max(latestNow, now);
      expiredInCall = 0;
      try {
        int done = wheel.advance(now, budget, this::expireAndInterfere);
        assertThat(done).isBetween(expiredInCall, budget);
        if (done < budget && !heap.isEmpty()) {
          assertThat(earliestDeadline()).as("nothing due is left").isGreaterThan(now);
          assertThat(wheel.nextWork()).as("no busy loop").isGreaterThan(now);
        }
      } catch (CallbackFailure expected) {
        assertThat(expiredInCall).isBetween(1, budget);
      }
    }

    private void expireAndInterfere(Timer timer) {
      checkExpiry(timer);
      expiredInCall++;
      switch (random.nextInt(12)) {
        case 0, 1 -> change();
        case 2 -> schedule(timer, nearbyTick());
        case 3 -> throw new CallbackFailure();
        default -> {}
      }
    }

    private void checkExpiry(Timer timer) {
      assertThat(timer.deadline()).as("never early").isLessThanOrEqualTo(now);
      assertThat(timer.deadline()).isEqualTo(timer.expectedDeadline).isEqualTo(earliestDeadline());
      if (!timer.scheduledLate) {
        assertThat(timer).as("oldest of its tick").isSameAs(heap.peek());
      }
      assertThat(timer.isScheduled()).isFalse();
      assertThat(heap.remove(timer)).as("expires once").isTrue();
    }

    private long earliestDeadline() {
      return heap.isEmpty() ? Long.MAX_VALUE : heap.peek().expectedDeadline;
    }

    private Timer anyTimer() {
      return timers.get(random.nextInt(timers.size()));
    }

    /** Usually ahead of now, at a distance of any magnitude within the span. */
    private long nearbyTick() {
      long distance = random.nextLong(1L << random.nextInt(spanBits + 1));
      return random.nextInt(8) == 0
          ? Math.max(0, now - distance)
          : now + Math.min(distance, Long.MAX_VALUE - now);
    }
  }
}
