package io.tickwell.wheel;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;

class TickClockTest {
  @Property(seed = "1")
  void aDeadlineIsReachedNoEarlierThanItsDelayAndWithinATick(
      @ForAll long origin,
      @ForAll @LongRange(min = 1000, max = 3_600_000_000_000L) long tick,
      @ForAll @LongRange(min = 0, max = 1L << 60) long age,
      @ForAll @LongRange(min = 1, max = 1L << 60) long delay) {
    AtomicLong nanos = new AtomicLong(origin);
    TickClock clock = new TickClock(Duration.ofNanos(tick), nanos::get);
    nanos.addAndGet(age);

    long deadline = clock.deadlineAfter(Duration.ofNanos(delay));
    long wait = clock.nanosUntil(deadline);

    assertThat(wait).isBetween(delay, delay + tick - 1);
    nanos.addAndGet(wait - 1);
    assertThat(clock.now()).isLessThan(deadline);
    nanos.incrementAndGet();
    assertThat(clock.now()).isEqualTo(deadline);
  }

  @Example
  void extremeDelaysDoNotOverflow() {
    TickClock clock = new TickClock(Duration.ofMillis(1), System::nanoTime);
    Duration forever = ChronoUnit.FOREVER.getDuration();

    assertThat(Duration.ofNanos(clock.nanosUntil(clock.deadlineAfter(forever))))
        .isGreaterThan(Duration.ofDays(70 * 365));
    assertThat(clock.deadlineAfter(forever.negated())).isEqualTo(TickClock.AT_ONCE);
  }
}
