package io.tickwell.wheel;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * An in-process timer, for timeouts that need not outlive the process. Any thread may use it.
 *
 * <pre>{@code
 * WheelTimer timer = WheelTimer.builder(executor).build();
 * TimerHandle idle = timer.schedule(Duration.ofSeconds(30), connection::close);
 * idle.cancel();
 * timer.orTimeout(reply, Duration.ofMillis(250));
 * }</pre>
 *
 * <p>One thread owns a {@link TimingWheel}, and callers reach it through a lock-free queue. The
 * thread starts with the first timer, sleeps until it has work, and ends when it has had no timers
 * for a while.
 *
 * <p>A callback never goes to the executor before its delay has passed on {@link System#nanoTime}.
 * It goes at the next tick after that, or as soon as the thread can get to it. If the executor
 * throws, or a callback that it runs on the timer's thread does, that thread's uncaught-exception
 * handler is told and the timer carries on.
 *
 * <p>Every method that adds a timer throws {@link RejectedExecutionException} if the timer is full
 * or closed.
 */
public final class WheelTimer implements Executor, AutoCloseable {
  private final Quota quota;
  private final TimerLoop loop;

  private WheelTimer(Builder settings) {
    quota = new Quota(settings.maxPending);
    TickClock clock = new TickClock(settings.tick, System::nanoTime);
    loop = new TimerLoop(clock, quota, settings.executor, settings.threads, settings.keepAlive);
  }

  /**
   * Starts to configure a timer.
   *
   * @param executor runs the callbacks. {@code Runnable::run} runs them one at a time on the
   *     timer's own thread, which is quickest, but lets a slow one delay all the others.
   */
  public static Builder builder(Executor executor) {
    return new Builder(executor);
  }

  /** Runs the action after the delay. A delay of zero or less does not wait for a tick. */
  public TimerHandle schedule(Duration delay, Runnable action) {
    return loop.add(delay, action);
  }

  /** Passes the action to the executor from the timer's thread, in the order of the calls. */
  @Override
  public void execute(Runnable action) {
    loop.add(Duration.ZERO, action);
  }

  /**
   * Runs the action after the pause, and again that long after each run has ended, until it is
   * cancelled. A run that throws, or that the executor refuses, does not stop the later ones.
   */
  public TimerHandle repeat(Duration pause, Runnable action) {
    require(pause.compareTo(Duration.ZERO) > 0, "pause must be positive", pause);
    return loop.add(pause, new TimerLoop.Repetition(pause, requireNonNull(action, "action")));
  }

  /**
   * Returns a future that completes on the executor after the delay. Cancelling or completing it
   * frees its timer. If the executor refuses, it fails with that refusal.
   */
  public CompletableFuture<@Nullable Void> sleep(Duration delay) {
    CompletableFuture<@Nullable Void> slept = new CompletableFuture<>();
    return completeAfter(delay, slept, () -> slept.complete(null));
  }

  /**
   * Fails the future with a {@link TimeoutException}, on the executor, unless it is done within the
   * limit. If it is, that frees the timer. If the executor refuses, it fails with that refusal.
   *
   * @return the same future; pass its {@link CompletableFuture#copy copy} to leave it untouched
   */
  public <T extends @Nullable Object> CompletableFuture<T> orTimeout(
      CompletableFuture<T> future, Duration limit) {
    Runnable timeOut =
        () -> future.completeExceptionally(new TimeoutException("not done within " + limit));
    return future.isDone() ? future : completeAfter(limit, future, timeOut);
  }

  private <T extends @Nullable Object> CompletableFuture<T> completeAfter(
      Duration delay, CompletableFuture<T> future, Runnable complete) {
    TimerHandle timer = loop.add(delay, new TimerLoop.Completion(future, complete));
    future.handle((value, failure) -> timer.cancel());
    return future;
  }

  /** How many timers count towards {@link Builder#maxPending}. */
  public int pending() {
    return quota.pending();
  }

  public boolean isClosed() {
    return loop.isClosed();
  }

  /**
   * Refuses new timers. The timer's thread then drops the pending ones, fails their futures with a
   * {@link CancellationException}, and ends. This does not wait, so a callback may call it, and one
   * that was already on its way to the executor still runs. The executor is left open.
   */
  @Override
  public void close() {
    loop.close();
  }

  private static void require(boolean holds, String rule, Object value) {
    if (!holds) {
      throw new IllegalArgumentException(rule + ", but is " + value);
    }
  }

  /** The settings of a {@link WheelTimer}. */
  public static final class Builder {
    private static final Duration SHORTEST_TICK = Duration.ofNanos(1000);
    private static final Duration LONGEST_TICK = Duration.ofHours(1);

    private final Executor executor;
    private Duration tick = Duration.ofMillis(1);
    private int maxPending = 10_000_000;
    private Duration keepAlive = Duration.ofSeconds(5);
    private ThreadFactory threads = Builder::daemon;

    private Builder(Executor executor) {
      this.executor = requireNonNull(executor, "executor");
    }

    /** What deadlines are rounded up to: from 1 µs to 1 hour, and 1 ms by default. */
    public Builder tick(Duration tick) {
      require(
          tick.compareTo(SHORTEST_TICK) >= 0 && tick.compareTo(LONGEST_TICK) <= 0,
          "tick must be from 1 microsecond to 1 hour",
          tick);
      this.tick = tick;
      return this;
    }

    /** How many timers may be pending at once: 10 million by default. */
    public Builder maxPending(int maxPending) {
      require(maxPending > 0, "maxPending must be positive", maxPending);
      this.maxPending = maxPending;
      return this;
    }

    /** How long the thread stays when no timer is pending: 5 s by default. */
    public Builder keepAlive(Duration keepAlive) {
      require(!keepAlive.isNegative(), "keepAlive must not be negative", keepAlive);
      this.keepAlive = keepAlive;
      return this;
    }

    /** Makes the timer's thread, each time it starts: a daemon by default. */
    public Builder threadFactory(ThreadFactory threads) {
      this.threads = requireNonNull(threads, "threads");
      return this;
    }

    public WheelTimer build() {
      return new WheelTimer(this);
    }

    private static Thread daemon(Runnable loop) {
      Thread thread = new Thread(loop, "tickwell-timer");
      thread.setDaemon(true);
      return thread;
    }
  }
}
