package io.tickwell.wheel;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test holds for every interleaving. A lost wake-up shows as a test that times out. */
class WheelTimerRaceTest extends TimerFixture {
  private static final int SENDERS = 4;

  @Test
  void everyTimerRunsOrIsCancelledExactlyOnce() {
    int each = 50_000;
    WheelTimer timer = timer(settings -> settings.tick(Duration.ofNanos(1000)));
    AtomicIntegerArray endings = new AtomicIntegerArray(SENDERS * each);
    Semaphore ended = new Semaphore(0);
    inParallel(
        sender -> {
          Random random = new Random(sender);
          Runnable[] cancels = new Runnable[each];
          for (int i = 0; i < each; i++) {
            int id = sender * each + i;
            Runnable end =
                () -> {
                  endings.incrementAndGet(id);
                  ended.release();
                };
            TimerHandle handle = timer.schedule(Duration.ofNanos(random.nextInt(200_000)), end);
            cancels[i] =
                () -> {
                  if (handle.cancel()) {
                    end.run();
                  }
                };
            cancels[Math.max(0, i - random.nextInt(1000))].run();
          }
        });

    ended.acquireUninterruptibly(endings.length());
    timer.sleep(SOON).join();
    assertThat(IntStream.range(0, endings.length()).filter(id -> endings.get(id) != 1)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aThreadThatIsEndingOrFallingAsleepMissesNothing(int keepAliveDays) {
    Duration keepAlive = Duration.ofDays(keepAliveDays);
    WheelTimer timer =
        timer(settings -> settings.tick(Duration.ofNanos(1000)).keepAlive(keepAlive));
    Random random = new Random(1);
    Semaphore ran = new Semaphore(0);
    for (int round = 0; round < 300; round++) {
      // The thread ends, or falls asleep, right after it has expired its last timer.
      timer.schedule(Duration.ofNanos(200_000), ran::release);
      while (!ran.tryAcquire()) {
        Thread.yield();
      }
      for (int spins = random.nextInt(100); spins > 0; spins--) {
        Thread.onSpinWait();
      }
    }
    assertThat(timer.pending()).isZero();
  }

  @Test
  void racingSendersFillTheCapExactly() {
    WheelTimer timer = timer(settings -> settings.maxPending(10_000));
    AtomicInteger accepted = new AtomicInteger();
    inParallel(
        sender ->
            untilRefused(
                () -> {
                  timer.schedule(NEVER, NOTHING);
                  accepted.incrementAndGet();
                }));
    assertThat(accepted).hasValue(10_000);
  }

  @Test
  void aSleepThatRacesACloseIsRefusedOrEnds() {
    for (int round = 0; round < 100; round++) {
      WheelTimer timer = timer();
      Queue<CompletableFuture<Void>> sleeps = new ConcurrentLinkedQueue<>();
      int closeAt = round;
      inParallel(
          sender ->
              untilRefused(
                  () -> {
                    sleeps.add(timer.sleep(NEVER));
                    if (timer.pending() > closeAt) {
                      timer.close();
                    }
                  }));
      assertThat(sleeps).allMatch(sleep -> sleep.handle((value, e) -> sleep.isCancelled()).join());
    }
  }

  private static void untilRefused(Runnable add) {
    try {
      while (true) {
        add.run();
      }
    } catch (RejectedExecutionException expected) {
      // The end of this sender's work.
    }
  }

  private static void inParallel(IntConsumer work) {
    IntStream.range(0, SENDERS)
        .mapToObj(i -> CompletableFuture.runAsync(() -> work.accept(i), r -> new Thread(r).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }
}
