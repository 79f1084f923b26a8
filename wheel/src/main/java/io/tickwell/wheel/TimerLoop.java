package io.tickwell.wheel;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;

/** Carries timers from any thread to the one that owns the wheel, and from there to an executor. */
final class TimerLoop {
  /** While entries keep coming, the owner fetches them this often, and senders need not wake it. */
  private static final Duration DOZE = Duration.ofMillis(4);

  /** How much of a burst expires between two looks at the inbox. */
  private static final int BUDGET = 512;

  private final Inbox inbox = new Inbox();
  private final TickClock clock;
  private final Quota quota;
  private final Executor executor;
  private final OwnerThread owner;
  private final Duration keepAlive;
  private volatile boolean closed;

  TimerLoop(
      TickClock clock, Quota quota, Executor executor, ThreadFactory threads, Duration keepAlive) {
    this.clock = clock;
    this.quota = quota;
    this.executor = executor;
    this.keepAlive = keepAlive;
    owner = new OwnerThread(threads, this::run);
  }

  TimerHandle add(Duration delay, Runnable action) {
    long deadline = clock.deadlineAfter(requireNonNull(delay, "delay"));
    TimerEntry entry = new TimerEntry(this, requireNonNull(action, "action"));
    if (closed) {
      throw new RejectedExecutionException("the timer is closed");
    }
    quota.admit();
    try {
      send(entry, deadline);
    } catch (RuntimeException | Error noThread) {
      if (entry.cancel()) {
        throw noThread;
      }
      // Another sender has started a thread since, which has already expired this timer.
    }
    return entry;
  }

  private void send(TimerEntry entry, long deadline) {
    entry.deadline = deadline;
    inbox.add(entry);
    owner.needBy(deadline);
  }

  void cancelled(TimerEntry entry, boolean wasArmed) {
    quota.cancelled();
    if (wasArmed) {
      inbox.addCancel(entry);
      owner.needBy(OwnerThread.SOME_TIME);
    }
  }

  /** The owner abandons what is left. A sender that slips past starts it again, to do the same. */
  void close() {
    closed = true;
    owner.wakeIfPresent();
  }

  boolean isClosed() {
    return closed;
  }

  private void run() {
    // Made here, so that it shares no cache line with what senders read. It is empty at the end.
    TimingWheel<TimerEntry> wheel = new TimingWheel<>(0);
    List<TimerEntry> due = new ArrayList<>();
    long idleUntil = clock.deadlineAfter(keepAlive);
    while (true) {
      long nextLook = clock.deadlineAfter(DOZE);
      owner.promise(nextLook);
      boolean closing = closed;
      // Read before the inbox, so that what is sent meanwhile is not overtaken by a later deadline.
      long now = closing ? Long.MAX_VALUE : clock.now();
      boolean received = receive(wheel);
      boolean worked = wheel.advance(now, BUDGET, due::add) > 0;
      expireAll(due);
      if (received || worked) {
        idleUntil = clock.deadlineAfter(keepAlive);
      }
      if (wheel.nextWork() <= now && wheel.size() > 0) {
        continue;
      }
      if (received && !closing) {
        // In nanoseconds, so that a long tick does not hold on to cancelled entries.
        long untilWork = clock.nanosUntil(Math.min(nextLook, wheel.nextWork()));
        owner.park(Math.min(untilWork, DOZE.toNanos()));
      } else if (owner.withdraw(nextLook) && inbox.isEmpty()) {
        if (wheel.size() > 0) {
          parkUntil(wheel.nextWork());
        } else if (now < idleUntil) {
          parkUntil(idleUntil);
        } else if (owner.retire()) {
          return;
        }
      }
    }
  }

  private void parkUntil(long tick) {
    owner.park(clock.nanosUntil(tick));
  }

  /** Empties the inbox, and returns whether anything was in it. */
  private boolean receive(TimingWheel<TimerEntry> wheel) {
    TimerEntry entry = inbox.takeAll();
    int collected = 0;
    for (Inbox.Cancel cancel = inbox.takeCancels(); cancel != null; cancel = cancel.older()) {
      wheel.cancel(cancel.entry());
      collected++;
    }
    if (entry == null && collected == 0) {
      return false;
    }
    while (entry != null) {
      TimerEntry following = entry.next;
      entry.next = null;
      if (!entry.arm()) {
        collected++;
      } else if (entry.deadline == TickClock.AT_ONCE) {
        finish(entry);
      } else {
        wheel.schedule(entry, entry.deadline);
      }
      entry = following;
    }
    quota.collected(collected);
    return true;
  }

  private void expireAll(List<TimerEntry> due) {
    // Looking at all the actions first lets their cache misses overlap.
    boolean anyRepeats = false;
    for (int i = 0; i < due.size(); i++) {
      anyRepeats |= due.get(i).action instanceof Repetition;
    }
    for (int i = 0; i < due.size(); i++) {
      TimerEntry entry = due.get(i);
      if (anyRepeats && entry.action instanceof Repetition repetition && !closed) {
        repeat(entry, repetition);
      } else {
        finish(entry);
      }
    }
    due.clear();
  }

  private void finish(TimerEntry entry) {
    Runnable action = entry.finish();
    if (action == null) {
      return;
    }
    quota.finished();
    if (!closed) {
      dispatch(action);
    } else if (action instanceof Completion completion) {
      fail(completion, new CancellationException("the timer was closed"));
    }
  }

  private void repeat(TimerEntry entry, Repetition repetition) {
    if (!entry.disarm()) {
      return;
    }
    // An executor that runs it here throws both for a refusal and for the callback's own failure.
    AtomicBoolean resent = new AtomicBoolean();
    Runnable resend =
        () -> {
          if (!resent.getAndSet(true)) {
            send(entry, clock.deadlineAfter(repetition.pause()));
          }
        };
    Runnable run =
        () -> {
          try {
            if (entry.isPending()) {
              repetition.run();
            }
          } finally {
            resend.run();
          }
        };
    if (!dispatch(run)) {
      resend.run();
    }
  }

  /** Returns false if the executor threw. */
  private boolean dispatch(Runnable action) {
    // An interrupt that one callback left on this thread must not fail the next.
    Thread.interrupted();
    try {
      executor.execute(action);
      return true;
    } catch (Throwable failure) {
      if (action instanceof Completion completion) {
        fail(completion, failure);
      } else {
        report(failure);
      }
      return false;
    }
  }

  private static void fail(Completion completion, Throwable cause) {
    try {
      completion.future().completeExceptionally(cause);
    } catch (Throwable refusal) {
      // Some libraries hand out futures that only they may complete.
      report(refusal);
    }
  }

  private static void report(Throwable failure) {
    Thread thread = Thread.currentThread();
    try {
      thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
    } catch (Throwable ignored) {
      // The JVM ignores what a handler throws too.
    }
  }

  /** An action that runs again after each pause. */
  record Repetition(Duration pause, Runnable action) implements Runnable {
    @Override
    public void run() {
      action.run();
    }
  }

  /** An action that completes a future, which must not be left waiting if the action cannot run. */
  record Completion(CompletableFuture<?> future, Runnable action) implements Runnable {
    @Override
    public void run() {
      action.run();
    }
  }
}
