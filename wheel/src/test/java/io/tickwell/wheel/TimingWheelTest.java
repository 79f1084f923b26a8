package io.tickwell.wheel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimingWheelTest {
  private static final int UNLIMITED = Integer.MAX_VALUE;

  private final TimingWheel<WheelEntry> wheel = new TimingWheel<>(100);
  private final List<WheelEntry> expired = new ArrayList<>();

  @Test
  void followsTheDocumentedExample() {
    Stream.of(70_000, 800, 110).forEach(this::schedule);
    List<Long> stops = new ArrayList<>();
    while (wheel.size() > 0) {
      stops.add(wheel.nextWork());
      wheel.advance(wheel.nextWork(), UNLIMITED, expired::add);
    }
    assertThat(stops).containsExactly(110L, 768L, 800L, 65_536L, 69_888L, 70_000L);
    assertThat(expired).extracting(WheelEntry::deadline).containsExactly(110L, 800L, 70_000L);
  }

  @Test
  void cascadingSpendsTheBudget() {
    List<WheelEntry> entries = scheduleMany(10, 800);

    assertThat(wheel.advance(800, 4, expired::add)).isEqualTo(4);
    assertThat(expired).isEmpty();
    assertThat(wheel.nextWork()).isLessThanOrEqualTo(800);

    assertThat(wheel.advance(800, UNLIMITED, expired::add)).isEqualTo(6 + 10);
    assertThat(expired).isEqualTo(entries);
  }

  @Test
  void reachesTheLastTickInOneUnitALevel() {
    WheelEntry last = schedule(Long.MAX_VALUE);
    assertThat(wheel.advance(Long.MAX_VALUE - 1, UNLIMITED, expired::add)).isEqualTo(7);
    assertThat(expired).isEmpty();
    wheel.advance(Long.MAX_VALUE, 1, expired::add);
    assertThat(expired).containsExactly(last);
  }

  @Test
  void staysOnTimeAfterTheClockStepsBack() {
    schedule(2_000_000);
    wheel.advance(1_000_000, UNLIMITED, expired::add);
    WheelEntry soon = schedule(150);

    wheel.advance(149, UNLIMITED, expired::add);
    assertThat(expired).isEmpty();
    assertThat(wheel.nextWork()).isEqualTo(150);
    wheel.advance(150, UNLIMITED, expired::add);
    assertThat(expired).containsExactly(soon);
  }

  @Test
  void refusesNegativeTicksAndAnotherWheelsEntry() {
    WheelEntry entry = schedule(110);
    assertThatIllegalArgumentException().isThrownBy(() -> wheel.schedule(entry, -1));
    assertThatIllegalArgumentException().isThrownBy(() -> wheel.advance(-1, 1, expired::add));
    assertThatIllegalArgumentException().isThrownBy(() -> wheel.advance(110, -1, expired::add));
    assertThatIllegalArgumentException().isThrownBy(() -> new TimingWheel<>(0).cancel(entry));

    wheel.advance(110, 1, expired::add);
    assertThat(expired).containsExactly(entry);
  }

  @ParameterizedTest
  @ValueSource(longs = {50, 110, 5000})
  void givesMemoryBackOnceABurstHasExpired(long deadline) {
    Container container = scheduleMany(50_000, deadline).get(0).container;
    wheel.advance(5000, UNLIMITED, expired::add);
    assertThat(capacityAround(container)).isLessThanOrEqualTo(Container.KEPT_CAPACITY);
  }

  @ParameterizedTest
  @ValueSource(longs = {50, 5000})
  void givesMemoryBackOnceMostOfABurstIsCancelled(long deadline) {
    List<WheelEntry> burst = scheduleMany(50_000, deadline);
    IntStream.range(0, 50_000).filter(i -> i % 500 > 0).forEach(i -> wheel.cancel(burst.get(i)));
    assertThat(capacityAround(burst.get(0).container)).isLessThan(2 * Container.KEPT_CAPACITY);
  }

  @Test
  void keepsItsOrderWhenWholeStretchesOfABurstAreCancelled() {
    List<WheelEntry> burst = new ArrayList<>(scheduleMany(10_000, 5000));
    for (int from : new int[] {7500, 3000, 0}) {
      List<WheelEntry> stretch = burst.subList(from, from + 2500);
      stretch.forEach(wheel::cancel);
      stretch.clear();
    }
    burst.addAll(scheduleMany(2000, 5000));

    wheel.advance(5000, UNLIMITED, expired::add);
    assertThat(expired).isEqualTo(burst);
  }

  @Test
  void advancingAllocatesNothing() {
    int lap = 256 * 256;
    IntStream.range(0, 500).forEach(i -> schedule(100 + 2 * i));
    Consumer<WheelEntry> repeat = entry -> wheel.schedule(entry, entry.deadline() + 1_000);
    // The first laps size the arrays. The measured one stops short of a slot not used before.
    tick(100, 2 * lap, repeat);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    long before = threads.getCurrentThreadAllocatedBytes();
    long work = tick(2 * lap, 3 * lap - 2_000, repeat);
    long allocated = threads.getCurrentThreadAllocatedBytes() - before;

    assertThat(work).isGreaterThan(50_000);
    // Leaves room for the JVM's own use of the thread. An object for each entry would be 400 KB.
    assertThat(allocated).isLessThan(4096);
  }

  /** The length of the heap's array, or of all the arrays of a segment's bucket. */
  private static int capacityAround(Container container) {
    return container instanceof Segment segment
        ? Stream.iterate(segment.bucket.oldest, Objects::nonNull, each -> each.newer)
            .mapToInt(each -> each.entries.length)
            .sum()
        : container.entries.length;
  }

  private long tick(long from, long to, Consumer<WheelEntry> callback) {
    long work = 0;
    for (long now = from; now < to; now++) {
      work += wheel.advance(now, UNLIMITED, callback);
    }
    return work;
  }

  private WheelEntry schedule(long deadline) {
    WheelEntry entry = new WheelEntry();
    wheel.schedule(entry, deadline);
    return entry;
  }

  private List<WheelEntry> scheduleMany(int count, long deadline) {
    return Stream.generate(() -> schedule(deadline)).limit(count).toList();
  }
}
