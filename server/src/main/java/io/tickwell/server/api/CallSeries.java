package io.tickwell.server.api;

import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Unary calls, one after another on a stream. The next is read only once the answer to the last has
 * room to go, so a stream holds no more memory than one call does.
 */
final class CallSeries<Q, R> implements StreamObserver<Q> {
  private final ServerCallStreamObserver<R> caller;
  private final BiFunction<Q, Scope, CompletableFuture<R>> method;
  private final Runnable answered = Admission.chargeEachRequest();
  private @Nullable Scope current;
  private boolean owedRequest;
  private boolean lastCame;
  private boolean closed;

  CallSeries(StreamObserver<R> observer, BiFunction<Q, Scope, CompletableFuture<R>> method) {
    this.caller = (ServerCallStreamObserver<R>) observer;
    this.method = method;
  }

  CallSeries<Q, R> start() {
    caller.disableAutoRequest();
    caller.setOnReadyHandler(this::readNext);
    caller.setOnCancelHandler(this::abandon);
    caller.request(1);
    return this;
  }

  @Override
  public void onNext(Q request) {
    Scope scope = new Scope();
    synchronized (this) {
      current = scope;
    }
    scope.run(() -> method.apply(request, scope)).whenComplete(this::answer);
  }

  @Override
  public void onError(Throwable cause) {
    abandon();
  }

  @Override
  public synchronized void onCompleted() {
    lastCame = true;
    if (current == null && !closed) {
      closed = true;
      caller.onCompleted();
    }
  }

  private synchronized void answer(@Nullable R response, @Nullable Throwable failure) {
    current = null;
    if (closed) {
      return;
    }
    if (failure != null) {
      closed = true;
      caller.onError(failure);
      return;
    }
    caller.onNext(response);
    owedRequest = true;
    if (lastCame) {
      onCompleted();
    }
    readNext();
  }

  private synchronized void readNext() {
    if (owedRequest && !closed && caller.isReady()) {
      owedRequest = false;
      answered.run();
      caller.request(1);
    }
  }

  private void abandon() {
    Scope abandoned;
    synchronized (this) {
      closed = true;
      abandoned = current;
    }
    if (abandoned != null) {
      abandoned.cancel();
    }
  }
}
