package io.tickwell.client.routing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.grpc.ClientCall;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.Status.Code;
import io.tickwell.protocol.Routing;
import io.tickwell.wheel.TimerHandle;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One unary call, through all its attempts. Each starts only after the one before has closed. */
final class RoutedCall<Q, R> {
  private static final Backoff AFTER_FAILURE = new Backoff(1, 100);
  private static final Backoff AFTER_OVERLOAD = new Backoff(10, 500);

  private final Router router;
  private final Discovery discovery;
  private final int shard;
  private final MethodDescriptor<Q, R> method;
  private final Q request;
  private final Deadline deadline;
  private final Function<R, Status> verdict;
  private final CompletableFuture<R> result = new CompletableFuture<>();

  private int retries;
  private boolean mayHaveActed;
  private Status lastFailure = Status.OK;
  private volatile Exchanges.@Nullable Canceller current;

  RoutedCall(
      Router router,
      Discovery discovery,
      int shard,
      MethodDescriptor<Q, R> method,
      Q request,
      Deadline deadline,
      Function<R, Status> verdict) {
    this.router = router;
    this.discovery = discovery;
    this.shard = shard;
    this.method = method;
    this.request = request;
    this.deadline = deadline;
    this.verdict = verdict;
  }

  CompletableFuture<R> start() {
    result.whenComplete(
        (response, failure) -> {
          Exchanges.Canceller call = current;
          if (result.isCancelled() && call != null) {
            call.cancel("the caller gave up");
          }
        });
    attempt();
    return result;
  }

  private void attempt() {
    discovery
        .await(() -> router.route(shard), deadline)
        .whenComplete(
            (route, failure) -> {
              if (failure != null) {
                giveUp(Status.fromThrowable(failure));
              } else if (!result.isDone()) {
                // The thread's gRPC context belongs to whichever caller happens to be running.
                Context.ROOT.run(() -> new Attempt(route).send());
              }
            });
  }

  private void onFailure(Status status, boolean misdirected) {
    CallFailure answer = CallFailure.answered(status);
    boolean overloaded = status.getCode() == Code.RESOURCE_EXHAUSTED;
    if (overloaded ? !router.waitsOutOverload() && !mayHaveActed : !isPassing(status)) {
      result.completeExceptionally(answer);
      return;
    }
    mayHaveActed |= !misdirected && !answer.refused();
    lastFailure = status;
    long pause = (overloaded ? AFTER_OVERLOAD : AFTER_FAILURE).millis(retries++);
    // An attempt that the deadline cuts short would turn a refusal into an unknown outcome.
    if (deadline.timeRemaining(MILLISECONDS) <= 2 * pause) {
      discovery.after(0, () -> giveUp(Status.DEADLINE_EXCEEDED.withDescription(timedOut())));
    } else if (!result.isDone()) {
      discovery.after(pause, this::attempt);
    }
  }

  private String timedOut() {
    return lastFailure.getCode() == Code.DEADLINE_EXCEEDED || lastFailure.getDescription() == null
        ? router.explain("no answer before the deadline")
        : "no answer before the deadline: " + lastFailure.getDescription();
  }

  private void giveUp(Status status) {
    boolean overloaded = lastFailure.getCode() == Code.RESOURCE_EXHAUSTED && !mayHaveActed;
    result.completeExceptionally(new CallFailure(overloaded ? lastFailure : status, !mayHaveActed));
  }

  private static boolean isPassing(Status status) {
    return switch (status.getCode()) {
      case UNAVAILABLE, CANCELLED, DEADLINE_EXCEEDED -> true;
      // With a cause, these come from the connection and not from the node.
      case UNKNOWN, INTERNAL -> status.getCause() != null;
      default -> false;
    };
  }

  private final class Attempt extends ClientCall.Listener<R> {
    private final Route route;
    private @Nullable R response;
    private volatile boolean closed;
    private volatile @Nullable TimerHandle check;

    Attempt(Route route) {
      this.route = route;
    }

    void send() {
      Exchanges.Canceller call =
          router.exchanges().start(shard, route, method, request, deadline, this);
      // The next attempt may have begun already.
      if (!closed) {
        current = call;
        checkAfter(Router.SLOW_MILLIS, call);
      }
    }

    private void checkAfter(long millis, Exchanges.Canceller call) {
      long untilDeadline = deadline.timeRemaining(MILLISECONDS) + 1;
      check = discovery.after(Math.min(millis, untilDeadline), () -> checkRoute(call));
    }

    /** A frozen node never says that it has lost the lead, so the others are asked. */
    private void checkRoute(Exchanges.Canceller call) {
      if (closed) {
        return;
      }
      if (result.isDone() || deadline.isExpired() || router.isSuperseded(shard, route)) {
        call.cancel("the attempt was given up");
      } else {
        checkAfter(Router.SLOW_MILLIS / 4, call);
      }
    }

    @Override
    public void onMessage(R message) {
      response = message;
    }

    @Override
    public void onClose(Status status, Metadata trailers) {
      closed = true;
      TimerHandle pending = check;
      if (pending != null) {
        pending.cancel();
      }
      String limit =
          status.getCode() == Code.RESOURCE_EXHAUSTED ? trailers.get(Routing.LIMIT) : null;
      if (limit != null) {
        result.completeExceptionally(CallFailure.atLimit(status, limit));
      } else if (status.getCode() == Code.CANCELLED && deadline.isExpired()) {
        onFailure(Status.DEADLINE_EXCEEDED, false);
      } else if (!status.isOk()) {
        onFailure(status, trailers.containsKey(Routing.LEADER));
      } else if (response == null) {
        onFailure(Status.INTERNAL.withDescription("the node sent no response"), false);
      } else {
        Status judged = verdict.apply(response);
        if (judged.isOk()) {
          result.complete(response);
        } else {
          onFailure(judged, false);
        }
      }
    }
  }
}
