package io.tickwell.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tickwell.client.routing.CallFailure;
import io.tickwell.client.routing.Router;
import io.tickwell.client.worker.WorkerEngine;
import io.tickwell.client.worker.WorkerSettings;
import io.tickwell.protocol.Times;
import io.tickwell.v1.SubscribeRequest.Failure;
import io.tickwell.wheel.WheelTimer;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The application's side of a {@link WorkerEngine}. */
final class QueueWorker implements Worker {
  private static final Logger LOG = System.getLogger(Worker.class.getName());
  private static final ThreadLocal<QueueWorker> OWNER = new ThreadLocal<>();

  private final Calls calls;
  private final WorkerEngine engine;
  private final CompletableFuture<Void> ready;
  private final CompletableFuture<Void> stopped;

  /** Completes once the worker has stopped, however that went. */
  private final CompletableFuture<Void> ended;

  QueueWorker(
      Router router,
      WheelTimer control,
      Calls calls,
      String queue,
      WorkerOptions options,
      Handler handler) {
    requireNonNull(handler, "handler");
    this.calls = calls;
    Consumer<Firing> listener = options.ackListener;
    engine =
        new WorkerEngine(
            router,
            control,
            new WorkerSettings(
                queue,
                options.concurrency,
                options.timeLimit,
                options.drainTimeout,
                firing -> run("the handler", handler, new Firing(firing)),
                listener == null
                    ? null
                    : firing -> run("the ack listener", listener::accept, new Firing(firing)),
                this::newThread));
    ended =
        engine
            .stopped()
            .exceptionally(
                failure -> {
                  LOG.log(Level.WARNING, CallFailure.of(failure).getStatus().getDescription());
                  return null;
                });
    ready = calls.follow(engine.ready());
    stopped = calls.follow(engine.stopped());
  }

  static Worker current() {
    QueueWorker worker = OWNER.get();
    if (worker == null) {
      throw new IllegalStateException("this thread is not running a handler or an ack listener");
    }
    return worker;
  }

  @Override
  public CompletableFuture<Void> ready() {
    return ready;
  }

  @Override
  public CompletableFuture<Void> stop() {
    engine.stop();
    return stopped();
  }

  @Override
  public CompletableFuture<Void> stopped() {
    return stopped;
  }

  @Override
  public void close() {
    engine.stop();
    if (!ownsThisThread()) {
      Calls.awaitUnlessInterrupted(ended);
      calls.awaitStages();
    }
  }

  /** Returns a future that completes, and never fails, once the worker has stopped. */
  CompletableFuture<Void> start() {
    engine.start();
    return ended;
  }

  /** Stops the worker, and returns the same future as {@link #start}. */
  CompletableFuture<Void> drain() {
    engine.stop();
    return ended;
  }

  boolean ownsThisThread() {
    return equals(OWNER.get());
  }

  private Thread newThread(Runnable body) {
    return new Thread(
        () -> {
          OWNER.set(this);
          body.run();
        });
  }

  /** Returns why the application's code failed, or null if it did not. */
  private static @Nullable Failure run(String role, Handler code, Firing firing) {
    try {
      code.handle(firing);
      return null;
    } catch (Throwable e) {
      LOG.log(Level.WARNING, () -> PlainText.of(role + " failed on " + firing + ": " + e));
      LOG.log(Level.DEBUG, "where it failed", e);
      return failure(e);
    }
  }

  private static Failure failure(Throwable thrown) {
    // A handler that waits for a future gets what its stages threw in a wrapper.
    boolean wrapped = thrown instanceof CompletionException || thrown instanceof ExecutionException;
    Throwable meant = wrapped ? thrown.getCause() : thrown;
    Failure.Builder failure = Failure.newBuilder();
    if (meant instanceof GiveUpException) {
      failure.setGiveUp(true);
    } else if (meant instanceof RetryAfterException retry) {
      failure.setRetryAfter(Times.toProto(retry.delay()));
    } else {
      return failure.setReason(thrown.toString()).build();
    }
    return failure.setReason(requireNonNullElse(meant.getMessage(), meant.toString())).build();
  }
}
