package io.tickwell.client;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.Deadline;
import io.grpc.Status;
import io.tickwell.client.batching.Room;
import io.tickwell.client.routing.CallFailure;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * Turns work that ends on a network thread into a blocking call or its twin, so that an
 * application's code never runs on such a thread.
 */
final class Calls {
  /** What a call does to the cluster, which says how its failure reads and if a close awaits it. */
  enum Effect {
    READS,
    CHANGES,
    /** A long poll, whose tasks come again if it is cut short. */
    POLLS
  }

  /** One call, not yet started. The mapping of its answer runs off the network threads. */
  final class Call<A, T> {
    private final Effect effect;
    private final Function<Deadline, CompletableFuture<A>> start;
    private final Function<A, T> mapping;

    private Call(
        Effect effect, Function<Deadline, CompletableFuture<A>> start, Function<A, T> mapping) {
      this.effect = effect;
      this.start = start;
      this.mapping = mapping;
    }

    T await() {
      CompletableFuture<A> answer = begin(newDeadline());
      try {
        return mapping.apply(answer.get());
      } catch (ExecutionException | CallFailure e) {
        throw explain(e, effect);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        if (effect == Effect.POLLS) {
          answer.cancel(false);
        }
        throw explain(Status.CANCELLED.withDescription("interrupted").asException(), effect);
      }
    }

    CompletableFuture<T> twin() {
      Deadline deadline = newDeadline();
      // A stage that waited here could be waiting for the stages queued behind it.
      int places = isCallbackThread() ? 0 : 1;
      try {
        if (places > 0) {
          undelivered.take(places, deadline);
        }
      } catch (CallFailure e) {
        return failedFuture(explain(e, effect));
      }
      try {
        return deliver(begin(deadline), effect, mapping, () -> undelivered.give(places));
      } catch (RuntimeException e) {
        undelivered.give(places);
        throw e;
      }
    }

    private CompletableFuture<A> begin(Deadline deadline) {
      unanswered.incrementAndGet();
      try {
        CompletableFuture<A> answer =
            closing ? failedFuture(CallFailure.closed()) : start.apply(deadline);
        if (effect != Effect.POLLS) {
          unanswered.incrementAndGet();
          answer.whenComplete((value, failure) -> countAnswer());
        }
        return answer;
      } catch (IllegalArgumentException e) {
        return failedFuture(
            CallFailure.unsent(Status.INVALID_ARGUMENT, String.valueOf(e.getMessage())));
      } finally {
        countAnswer();
      }
    }
  }

  private final Duration patience;

  /** Twins whose stages have not begun, so that slow stages hold callers back. */
  private final Room undelivered;

  /** It adds threads while stages wait for other futures, and its threads end when idle. */
  private final ForkJoinPool callbacks =
      new ForkJoinPool(
          Math.max(4, Runtime.getRuntime().availableProcessors()),
          pool -> {
            ForkJoinWorkerThread thread = new ForkJoinWorkerThread(pool) {};
            thread.setName("tickwell-callback");
            return thread;
          },
          null,
          true);

  private final AtomicInteger unanswered = new AtomicInteger();
  private final CompletableFuture<Void> allAnswered = new CompletableFuture<>();
  private volatile boolean closing;

  Calls(ClientOptions options) {
    patience = options.deadline;
    undelivered = new Room(options.pendingLimit);
  }

  /** The start throws {@link IllegalArgumentException} for a request that it will not send. */
  <A, T> Call<A, T> of(
      Effect effect, Function<Deadline, CompletableFuture<A>> start, Function<A, T> mapping) {
    return new Call<>(effect, start, mapping);
  }

  /** A future that follows one of the SDK's own, and is safe to hand to the application. */
  CompletableFuture<Void> follow(CompletableFuture<Void> internal) {
    return deliver(internal, Effect.CHANGES, Function.identity(), () -> {});
  }

  /** Gives stages a moment to run, because their threads do not keep the JVM alive. */
  void awaitStages() {
    if (!isCallbackThread() && !Thread.currentThread().isInterrupted()) {
      callbacks.awaitQuiescence(1, SECONDS);
    }
  }

  /** Refuses new calls, and completes once the others have their answers. */
  CompletableFuture<Void> close() {
    unanswered.incrementAndGet();
    closing = true;
    countAnswer();
    return allAnswered;
  }

  static void awaitUnlessInterrupted(CompletableFuture<Void> closing) {
    try {
      closing.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException e) {
      throw explain(e, Effect.CHANGES);
    }
  }

  static TickwellException explain(Throwable thrown, Effect effect) {
    CallFailure failure = CallFailure.of(thrown);
    Status status = failure.getStatus();
    boolean refused = failure.refused() || effect == Effect.READS;
    String reason = requireNonNullElse(status.getDescription(), status.getCode().name());
    return new TickwellException(
        status.getCode(),
        refused,
        refused ? reason : reason + "; the outcome is unknown",
        status.getCause());
  }

  private <A, T> CompletableFuture<T> deliver(
      CompletableFuture<A> answer, Effect effect, Function<A, T> mapping, Runnable onDelivery) {
    CompletableFuture<T> twin = new CompletableFuture<>();
    answer.whenCompleteAsync(
        (value, failure) -> {
          onDelivery.run();
          try {
            if (failure == null) {
              twin.complete(mapping.apply(value));
            } else {
              twin.completeExceptionally(explain(failure, effect));
            }
          } catch (RuntimeException e) {
            twin.completeExceptionally(e instanceof CallFailure ? explain(e, effect) : e);
          }
        },
        callbacks);
    return twin;
  }

  private Deadline newDeadline() {
    return Deadline.after(patience.toNanos(), NANOSECONDS);
  }

  private boolean isCallbackThread() {
    return callbacks.equals(ForkJoinTask.getPool());
  }

  private void countAnswer() {
    if (unanswered.decrementAndGet() == 0 && closing) {
      allAnswered.complete(null);
    }
  }
}
