package io.tickwell.server.api;

import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Deadline;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.tickwell.protocol.Limits;
import io.tickwell.protocol.Routing;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call in progress: its deadline, whether it may be forwarded, and the work started for it. */
final class Scope {
  /** Notes the header by which a caller that routes for itself forbids forwarding. */
  static final ServerInterceptor INTERCEPTOR =
      new ServerInterceptor() {
        @Override
        public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
          return headers.containsKey(Routing.DIRECT)
              ? Contexts.interceptCall(
                  Context.current().withValue(DIRECT, true), call, headers, next)
              : next.startCall(call, headers);
        }
      };

  /** How long a call looks for a leader when its caller has set no deadline. */
  static final long PATIENCE_MILLIS = 10_000;

  private static final Context.Key<Boolean> DIRECT =
      Context.keyWithDefault("tickwell-direct", false);

  private final boolean direct = DIRECT.get();
  private final @Nullable Deadline callerDeadline = Context.current().getDeadline();
  private final List<Future<?>> work = new ArrayList<>();
  private boolean cancelled;

  /** Answers a unary call with a future's result. */
  static <R> void answer(StreamObserver<R> observer, Function<Scope, CompletableFuture<R>> method) {
    Scope scope = new Scope();
    ((ServerCallStreamObserver<R>) observer).setOnCancelHandler(scope::cancel);
    scope
        .run(() -> method.apply(scope))
        .whenComplete(
            (response, failure) -> {
              if (failure == null) {
                observer.onNext(response);
                observer.onCompleted();
              } else {
                observer.onError(failure);
              }
            });
  }

  /** Starts the call's work. An IllegalArgumentException refuses its input. */
  <R> CompletableFuture<R> run(Supplier<CompletableFuture<R>> method) {
    try {
      return method.get();
    } catch (IllegalArgumentException e) {
      return failedFuture(invalid(e).asRuntimeException());
    }
  }

  static Status invalid(IllegalArgumentException cause) {
    return Status.INVALID_ARGUMENT.withDescription(cause.getMessage());
  }

  boolean isDirect() {
    return direct;
  }

  /** A little before the caller's, so that the caller still hears what went wrong. */
  Deadline deadline() {
    long millis = callerDeadline == null ? PATIENCE_MILLIS : remainingMillis();
    return Deadline.after(Math.min(millis, Limits.REQUEST_ID_WINDOW.toMillis() / 2), MILLISECONDS);
  }

  long remainingMillis() {
    long millis =
        callerDeadline == null ? Long.MAX_VALUE : callerDeadline.timeRemaining(MILLISECONDS);
    return millis - Math.min(millis / 10, 250);
  }

  /** Cancels the future if the caller leaves. */
  <T> CompletableFuture<T> own(CompletableFuture<T> future) {
    synchronized (this) {
      if (!cancelled) {
        work.removeIf(Future::isDone);
        work.add(future);
        return future;
      }
    }
    future.cancel(false);
    return future;
  }

  void cancel() {
    List<Future<?>> abandoned;
    synchronized (this) {
      cancelled = true;
      abandoned = List.copyOf(work);
    }
    abandoned.forEach(future -> future.cancel(false));
  }
}
