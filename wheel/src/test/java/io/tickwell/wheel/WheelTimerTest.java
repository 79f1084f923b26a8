package io.tickwell.wheel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WheelTimerTest extends TimerFixture {
  private final Semaphore runs = new Semaphore(0);

  @ParameterizedTest
  @ValueSource(longs = {1, 100, 1000, 20_000})
  void isNeverEarly(long tickMicros) throws InterruptedException {
    WheelTimer timer = timer(settings -> settings.tick(Duration.ofNanos(1000 * tickMicros)));
    BlockingQueue<Long> lateness = new LinkedBlockingQueue<>();
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      long delay = random.nextLong(30_000_000);
      long due = System.nanoTime() + delay;
      timer.schedule(Duration.ofNanos(delay), () -> lateness.add(System.nanoTime() - due));
    }
    for (int i = 0; i < 2000; i++) {
      assertThat(lateness.take()).isNotNegative();
    }
  }

  @Test
  void executesInOrderWithoutWaitingForATick() throws InterruptedException {
    WheelTimer timer = timer(settings -> settings.tick(Duration.ofHours(1)));
    List<Integer> order = new ArrayList<>();
    IntStream.range(0, 10_000).forEach(i -> timer.execute(() -> order.add(i)));
    timer.schedule(Duration.ofSeconds(-1), runs::release);

    runs.acquire();
    assertThat(order).hasSize(10_000).isSorted();
  }

  @Test
  void handsCallbacksToTheExecutor() throws InterruptedException {
    BlockingQueue<Runnable> handed = new LinkedBlockingQueue<>();
    Runnable action = runs::release;
    TimerHandle handle = timer(handed::add, settings -> settings).schedule(SOON, action);

    assertThat(handed.take()).isSameAs(action);
    assertThat(runs.availablePermits()).isZero();
    assertThat(handle.isPending()).isFalse();
    assertThat(handle.cancel()).isFalse();
  }

  @Test
  void aCancelledTimerDoesNotRunEvenIfItWasDue() {
    WheelTimer timer = timer();
    CompletableFuture<Void> release = block(timer);
    TimerHandle handle = timer.schedule(Duration.ZERO, runs::release);

    assertThat(handle.isPending()).isTrue();
    assertThat(handle.cancel()).isTrue();
    assertThat(handle.cancel()).isFalse();
    assertThat(handle.isPending()).isFalse();
    release.complete(null);
    timer.sleep(SOON).join();
    assertThat(runs.availablePermits()).isZero();
  }

  @Test
  void cancellingFreesTheCallbackAtOnceAndTheEntryLongBeforeItsDeadline() {
    WheelTimer timer = timer();
    Runnable action = runs::release;
    WeakReference<Runnable> weakAction = new WeakReference<>(action);
    WeakReference<TimerHandle> weakHandle = new WeakReference<>(timer.schedule(NEVER, action));
    action = null;
    CompletableFuture<Void> release = block(timer);

    weakHandle.get().cancel();
    awaitCollected(weakAction);
    release.complete(null);
    awaitCollected(weakHandle);
  }

  @Test
  void sleepsWhileNothingIsDueAndWakesForACancelOrAnEarlierTimer() throws InterruptedException {
    WheelTimer timer = timer(settings -> settings.tick(Duration.ofNanos(1000)));
    WeakReference<TimerHandle> weakHandle = new WeakReference<>(timer.schedule(NEVER, NOTHING));
    timer.schedule(NEVER, NOTHING);
    timer.execute(() -> Thread.currentThread().interrupt());

    awaitAsleep();
    weakHandle.get().cancel();
    awaitCollected(weakHandle);
    awaitAsleep();
    timer.schedule(SOON, runs::release);
    runs.acquire();
  }

  @Test
  void collectsCancelledTimersWithoutWaitingForATick() {
    WheelTimer timer = timer(settings -> settings.tick(Duration.ofHours(1)));
    WeakReference<TimerHandle> weakHandle = new WeakReference<>(timer.schedule(NEVER, NOTHING));
    timer.sleep(Duration.ZERO).join();

    weakHandle.get().cancel();
    awaitCollected(weakHandle);
  }

  @Test
  void hasAThreadOnlyWhileItHasTimers() throws InterruptedException {
    WheelTimer timer = timer(settings -> settings.keepAlive(SOON));
    assertThat(threads).isEmpty();

    timer.sleep(SOON.multipliedBy(10)).join();
    threads.getLast().join();
    timer.sleep(SOON).join();
    assertThat(threads).hasSize(2);
  }

  @Test
  void refusesTimersBeyondItsCapUntilOneEnds() throws InterruptedException {
    WheelTimer timer = timer(settings -> settings.maxPending(2));
    timer.schedule(NEVER, NOTHING);
    TimerHandle second = timer.schedule(NEVER, NOTHING);

    assertThatThrownBy(() -> timer.schedule(SOON, NOTHING))
        .isInstanceOf(RejectedExecutionException.class)
        .hasMessageContaining("maxPending of 2");
    assertThat(timer.pending()).isEqualTo(2);
    second.cancel();
    timer.schedule(SOON, () -> timer.schedule(SOON, runs::release));
    runs.acquire();
    assertThat(timer.pending()).isEqualTo(1);
  }

  @Test
  void boundsCancelledTimersWhileItsThreadIsBlocked() {
    WheelTimer timer = timer(settings -> settings.maxPending(1));
    CompletableFuture<Void> release = block(timer);
    for (int i = 0; i <= Quota.SPARE_UNCOLLECTED; i++) {
      timer.schedule(NEVER, NOTHING).cancel();
    }

    assertThatThrownBy(() -> timer.execute(NOTHING)).hasMessageContaining("blocking");
    release.complete(null);
    await()
        .ignoreException(RejectedExecutionException.class)
        .until(() -> timer.schedule(NEVER, NOTHING).isPending());
  }

  @Test
  void survivesACallbackAndAHandlerThatThrow() throws InterruptedException {
    WheelTimer timer = timer();
    Error failure = new AssertionError("from a callback");
    timer.schedule(
        SOON,
        () -> {
          Thread.currentThread()
              .setUncaughtExceptionHandler(
                  (thread, thrown) -> {
                    reported.add(thrown);
                    throw new IllegalStateException("from the handler");
                  });
          throw failure;
        });

    assertThat(reported.take()).isSameAs(failure);
    timer.sleep(SOON).join();
  }

  @Test
  void survivesAnExecutorThatRefuses() throws InterruptedException {
    WheelTimer timer = timer(refusingOnce(), settings -> settings);
    timer.schedule(SOON, runs::release);

    assertThat(reported.take()).hasMessage("busy");
    timer.sleep(SOON).join();
    assertThat(runs.availablePermits()).isZero();
  }

  @Test
  void refusesATimerIfNoThreadCanStartAndTriesAgainForTheNext() {
    AtomicBoolean able = new AtomicBoolean();
    WheelTimer timer =
        timer(settings -> settings.threadFactory(loop -> able.get() ? newThread(loop) : null));

    assertThatThrownBy(() -> timer.execute(runs::release)).hasMessageContaining("no thread");
    able.set(true);
    timer.sleep(SOON).join();
    assertThat(runs.availablePermits()).isZero();
  }

  @Test
  void aTimerAddedDuringAStartThatFailsStillRuns() throws InterruptedException {
    CompletableFuture<Thread> rival = new CompletableFuture<>();
    AtomicBoolean failed = new AtomicBoolean();
    ThreadFactory failingOnce =
        loop -> {
          if (failed.getAndSet(true)) {
            return newThread(loop);
          }
          Thread sender = rival.join();
          sender.start();
          await().until(() -> sender.getState() == Thread.State.BLOCKED || !sender.isAlive());
          return null;
        };
    WheelTimer timer = timer(settings -> settings.threadFactory(failingOnce));
    rival.complete(new Thread(() -> timer.execute(runs::release)));

    assertThatThrownBy(() -> timer.schedule(NEVER, NOTHING)).hasMessageContaining("no thread");
    runs.acquire();
  }

  @Test
  void aCallbacksInterruptDoesNotReachTheNext() {
    WheelTimer timer = timer();
    CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
    CompletableFuture<Void> release = block(timer);
    timer.execute(() -> Thread.currentThread().interrupt());
    timer.execute(() -> interrupted.complete(Thread.currentThread().isInterrupted()));
    release.complete(null);

    assertThat(interrupted.join()).isFalse();
  }

  @Test
  void repeatsOnlyAfterEachRunAndUntilCancelled() throws InterruptedException {
    BlockingQueue<Runnable> handed = new LinkedBlockingQueue<>();
    WheelTimer timer = timer(handed::add, settings -> settings);
    TimerHandle handle = timer.repeat(SOON, runs::release);

    Runnable first = handed.take();
    timer.schedule(SOON.multipliedBy(5), NOTHING);
    assertThat(handed.take()).isSameAs(NOTHING);
    long start = System.nanoTime();
    first.run();
    Runnable second = handed.take();
    assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(SOON.toNanos());

    assertThat(timer.pending()).isEqualTo(1);
    assertThat(handle.cancel()).isTrue();
    second.run();
    timer.schedule(SOON.multipliedBy(5), NOTHING);
    assertThat(handed.take()).isSameAs(NOTHING);
    assertThat(runs.availablePermits()).isEqualTo(1);
  }

  @Test
  void repeatsAfterARefusalAndAfterAFailure() throws InterruptedException {
    WheelTimer timer = timer(refusingOnce(), settings -> settings);
    AtomicBoolean failed = new AtomicBoolean();
    timer.repeat(
        SOON,
        () -> {
          if (!failed.getAndSet(true)) {
            throw new IllegalStateException("first run");
          }
          runs.release();
        });

    runs.acquire(3);
    assertThat(reported.take()).hasMessage("busy");
    assertThat(reported.take()).hasMessage("first run");
  }

  @Test
  void closingFromACallbackDropsEveryOtherTimerAndEndsTheThread() throws InterruptedException {
    WheelTimer timer = timer();
    TimerHandle distant = timer.schedule(NEVER, runs::release);
    timer.repeat(NEVER, runs::release);
    CompletableFuture<Void> release = block(timer);
    timer.execute(timer::close);
    timer.execute(runs::release);
    release.complete(null);

    threads.getLast().join();
    assertThat(timer.isClosed()).isTrue();
    assertThat(runs.availablePermits()).isZero();
    assertThat(distant.isPending()).isFalse();
    assertThatThrownBy(() -> timer.execute(NOTHING))
        .isInstanceOf(RejectedExecutionException.class)
        .hasMessage("the timer is closed");
  }

  @Test
  void namesABadArgument() {
    WheelTimer.Builder builder = WheelTimer.builder(Runnable::run);
    WheelTimer timer = timer();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.tick(Duration.ofNanos(999)))
        .withMessageStartingWith("tick");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.tick(NEVER))
        .withMessageStartingWith("tick");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.maxPending(0))
        .withMessageStartingWith("maxPending");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.keepAlive(SOON.negated()))
        .withMessageStartingWith("keepAlive");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> timer.repeat(Duration.ZERO, NOTHING))
        .withMessageStartingWith("pause");
    assertThatNullPointerException().isThrownBy(() -> timer.execute(null)).withMessage("action");
  }

  private static Executor refusingOnce() {
    AtomicBoolean refused = new AtomicBoolean();
    return action -> {
      if (!refused.getAndSet(true)) {
        throw new RejectedExecutionException("busy");
      }
      action.run();
    };
  }

  /** A thread that ticks or spins never shows the same CPU time for so long. */
  private void awaitAsleep() {
    long id = threads.getLast().getId();
    await()
        .until(
            () -> {
              long before = ManagementFactory.getThreadMXBean().getThreadCpuTime(id);
              Thread.sleep(50);
              return ManagementFactory.getThreadMXBean().getThreadCpuTime(id) == before;
            });
  }

  private static void awaitCollected(WeakReference<?> reference) {
    await()
        .until(
            () -> {
              System.gc();
              return reference.refersTo(null);
            });
  }
}
