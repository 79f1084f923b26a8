package io.tickwell.wheel;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.UnaryOperator;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Builds timers, and checks after each test that they close cleanly and reported nothing else. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class TimerFixture {
  static final Duration SOON = Duration.ofMillis(2);
  static final Duration NEVER = Duration.ofDays(1);
  static final Runnable NOTHING = () -> {};

  final Deque<Thread> threads = new ConcurrentLinkedDeque<>();
  final BlockingQueue<Throwable> reported = new LinkedBlockingQueue<>();
  private final List<WheelTimer> timers = new ArrayList<>();

  WheelTimer timer() {
    return timer(settings -> settings);
  }

  WheelTimer timer(UnaryOperator<WheelTimer.Builder> settings) {
    return timer(Runnable::run, settings);
  }

  WheelTimer timer(Executor executor, UnaryOperator<WheelTimer.Builder> settings) {
    WheelTimer.Builder builder =
        WheelTimer.builder(executor).keepAlive(NEVER).threadFactory(this::newThread);
    WheelTimer timer = settings.apply(builder).build();
    timers.add(timer);
    return timer;
  }

  Thread newThread(Runnable loop) {
    Thread thread = new Thread(loop);
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler((source, failure) -> reported.add(failure));
    threads.add(thread);
    return thread;
  }

  /** Blocks the thread of a timer that runs its own callbacks, until the result is completed. */
  static CompletableFuture<Void> block(WheelTimer timer) {
    CompletableFuture<Void> entered = new CompletableFuture<>();
    CompletableFuture<Void> release = new CompletableFuture<>();
    timer.execute(
        () -> {
          entered.complete(null);
          release.join();
        });
    entered.join();
    return release;
  }

  static ConditionFactory await() {
    return Awaitility.await().pollInterval(SOON).atMost(Duration.ofSeconds(30));
  }

  @AfterEach
  void closeTimers() throws InterruptedException {
    timers.forEach(WheelTimer::close);
    for (Thread thread : threads) {
      thread.join();
    }
    assertThat(timers).allMatch(timer -> timer.pending() == 0);
    assertThat(reported).isEmpty();
  }
}
