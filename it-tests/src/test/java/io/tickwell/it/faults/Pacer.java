package io.tickwell.it.faults;

import static io.tickwell.it.process.Patience.await;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.MoreExecutors;
import io.tickwell.it.history.Answer;
import io.tickwell.it.process.Patience;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Makes calls at a steady rate, whether or not the earlier ones have been answered. */
final class Pacer {
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final AtomicInteger unanswered = new AtomicInteger();
  private Future<?> calling;

  void start(int perSecond, Runnable call) {
    calling = timer.scheduleAtFixedRate(call, 0, 1_000_000 / perSecond, TimeUnit.MICROSECONDS);
  }

  void follow(CompletableFuture<Answer> call, Consumer<Answer> answered) {
    unanswered.incrementAndGet();
    call.exceptionally(Caller::answerTo).thenAccept(answered).thenRun(unanswered::decrementAndGet);
  }

  /** Waits for the last answers. */
  void stop() {
    if (!calling.cancel(false)) {
      Futures.getUnchecked(calling);
    }
    MoreExecutors.shutdownAndAwaitTermination(timer, Patience.LIMIT);
    await("the last answers").until(() -> unanswered.get() == 0);
  }
}
