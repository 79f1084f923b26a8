package io.tickwell.wheel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class WheelTimerFuturesTest extends TimerFixture {
  private final CompletableFuture<String> reply = new CompletableFuture<>();

  @Test
  void aSleepEndsOnTheExecutorAfterItsDelay() throws InterruptedException {
    BlockingQueue<Runnable> handed = new LinkedBlockingQueue<>();
    long start = System.nanoTime();
    CompletableFuture<Void> slept = timer(handed::add, settings -> settings).sleep(SOON);

    Runnable wake = handed.take();
    assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(SOON.toNanos());
    assertThat(slept).isNotDone();
    wake.run();
    assertThat(slept).isCompleted();
  }

  @Test
  void aLateFutureTimesOut() {
    assertThat(timer().orTimeout(reply, SOON)).isSameAs(reply);
    assertThatThrownBy(reply::join)
        .cause()
        .isInstanceOf(TimeoutException.class)
        .hasMessage("not done within PT0.002S");
  }

  @Test
  void endingAFutureInAnyWayFreesItsTimer() {
    WheelTimer timer = timer();
    CompletableFuture<Void> slept = timer.sleep(NEVER);
    CompletableFuture<String> failing = timer.orTimeout(new CompletableFuture<>(), NEVER);
    timer.orTimeout(reply, NEVER);
    assertThat(timer.pending()).isEqualTo(3);

    slept.cancel(false);
    failing.completeExceptionally(new IllegalStateException());
    reply.complete("in time");
    assertThat(timer.orTimeout(reply, NEVER)).isCompletedWithValue("in time");
    assertThat(timer.pending()).isZero();
  }

  @Test
  void theExecutorsRefusalFailsTheFuture() {
    ExecutorService stopped = Executors.newSingleThreadExecutor();
    stopped.shutdown();
    assertThatThrownBy(timer(stopped, settings -> settings).sleep(SOON)::join)
        .hasCauseInstanceOf(RejectedExecutionException.class);
  }

  @Test
  void survivesAFutureThatRefusesToBeFailed() throws InterruptedException {
    CompletableFuture<String> readOnly =
        new CompletableFuture<>() {
          @Override
          public boolean completeExceptionally(Throwable cause) {
            throw new UnsupportedOperationException("read-only");
          }
        };
    WheelTimer timer = timer();
    timer.orTimeout(readOnly, SOON);
    assertThat(reported.take()).hasMessage("read-only");
    timer.sleep(SOON).join();

    timer.orTimeout(readOnly, NEVER);
    CompletableFuture<Void> slept = timer.sleep(NEVER);
    timer.close();
    assertThat(reported.take()).hasMessage("read-only");
    assertThatThrownBy(slept::join).isInstanceOf(CancellationException.class);
  }

  @Test
  void closingLeavesNoFutureWaiting() {
    WheelTimer timer = timer();
    CompletableFuture<Void> slept = timer.sleep(NEVER);
    timer.orTimeout(reply, NEVER);
    timer.close();

    assertThatThrownBy(slept::join).isInstanceOf(CancellationException.class);
    assertThatThrownBy(reply::join).isInstanceOf(CancellationException.class);
  }
}
