package io.tickwell.server.webhook;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.tickwell.protocol.Times;
import io.tickwell.server.webhook.Connections.Connection;
import io.tickwell.v1.FailRequest;
import io.tickwell.v1.Firing;
import io.tickwell.v1.Webhook;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.MessageConstraintException;
import org.apache.hc.core5.http.message.BasicHttpRequest;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a firing, on the sender's thread: look up, connect, exchange, settle.
 *
 * <p>The deadline settles it at any step. A look-up or a connect cannot be cut short, so the
 * delivery ends, and makes room for another, only once that has returned.
 */
final class Delivery {
  /** What all of a node's deliveries share. */
  record Means(
      ScheduledExecutorService thread,
      Addresses addresses,
      Connections connections,
      LongSupplier clusterMillis,
      Settlements settlements) {}

  private final Means means;
  private final Webhook webhook;
  private final Target target;
  private final Firing firing;
  private final Runnable ended;
  private final ScheduledFuture<?> deadline;
  private @Nullable Exchange exchange;
  private @Nullable Connection connection;

  /** A request has gone out and had no answer. */
  private boolean unanswered;

  private boolean settled;

  Delivery(Means means, Webhook webhook, Target target, Firing firing, Runnable ended) {
    this.means = means;
    this.webhook = webhook;
    this.target = target;
    this.firing = firing;
    this.ended = ended;
    deadline = means.thread().schedule(this::timeOut, timeoutMillis(), MILLISECONDS);
  }

  void start() {
    step(
        () -> {
          Connection kept = means.connections().reuse(target.origin());
          if (kept == null) {
            lookUp();
            return;
          }
          connection = kept;
          Exchange sending = compose();
          kept.send(sending);
          then(sending.end(), (reusable, error) -> exchanged(reusable, error, true));
        });
  }

  private void lookUp() {
    then(
        means.addresses().of(target.origin().authority()),
        (admitted, error) -> {
          if (admitted == null) {
            finish(Causes.ofLookup(error));
          } else {
            connect(admitted);
          }
        });
  }

  /** Tries the addresses in turn, each with its share of the time that is left. */
  private void connect(List<InetAddress> addresses) {
    long share = Math.max(1, deadline.getDelay(MILLISECONDS) / addresses.size());
    Exchange first = compose();
    CompletableFuture<Connection> opening =
        means.connections().open(target.origin(), addresses.get(0), share, first);
    opening.whenCompleteAsync(
        (opened, error) -> {
          connection = opened;
          step(
              () -> {
                if (opened != null) {
                  then(first.end(), (reusable, cause) -> exchanged(reusable, cause, false));
                } else if (addresses.size() > 1) {
                  connect(addresses.subList(1, addresses.size()));
                } else {
                  finish(Causes.ofConnect(target.origin().authority(), error));
                }
              });
        },
        means.thread());
  }

  private void exchanged(@Nullable Boolean reusable, @Nullable Throwable error, boolean reused) {
    if (connection != null && Boolean.TRUE.equals(reusable)) {
      means.connections().keep(connection);
      connection = null;
    }
    if (error == null) {
      finish("");
    } else if (reused && response() == null && isClosure(error)) {
      // The endpoint may have closed the connection as idle just as the request set out.
      hangUp();
      lookUp();
    } else {
      finish(Causes.ofExchange(error));
    }
  }

  private void timeOut() {
    Exchange cut = exchange;
    hangUp();
    settle(Causes.ofTimeout(timeoutMillis(), unanswered));
    if (cut != null) {
      cut.cancel();
    }
  }

  /** Nothing of the task but its firing id, which the leader made, goes into a header. */
  private Exchange compose() {
    byte[] body =
        Envelope.of(unanswered ? firing.toBuilder().setRedelivered(true).build() : firing);
    String id = firing.getFiringId();
    String timestamp = Long.toString(means.clusterMillis().getAsLong() / 1000);
    HttpRequest request = new BasicHttpRequest("POST", null, null, target.path());
    request.addHeader(HttpHeaders.HOST, target.hostHeader());
    request.addHeader(HttpHeaders.USER_AGENT, "Tickwell");
    request.addHeader("webhook-id", id);
    request.addHeader("webhook-timestamp", timestamp);
    request.addHeader(
        "webhook-signature", Secrets.sign(webhook.getSecretsList(), id, timestamp, body));
    exchange = new Exchange(request, body);
    return exchange;
  }

  private <T> void then(CompletableFuture<T> stage, BiConsumer<T, Throwable> next) {
    stage.whenCompleteAsync(
        (value, error) -> step(() -> next.accept(value, error)), means.thread());
  }

  /** Each step either finishes the delivery or arranges exactly one more. */
  private void step(Runnable step) {
    if (settled) {
      hangUp();
      ended.run();
      return;
    }
    try {
      step.run();
    } catch (RuntimeException e) {
      if (settled) {
        throw e;
      }
      finish(Causes.ofExchange(e));
    }
  }

  private void finish(String causeIfUnanswered) {
    deadline.cancel(false);
    hangUp();
    try {
      settle(causeIfUnanswered);
    } finally {
      ended.run();
    }
  }

  private void hangUp() {
    if (exchange != null && !exchange.withhold() && exchange.response() == null) {
      unanswered = true;
    }
    if (connection != null) {
      means.connections().discard(connection);
      connection = null;
    }
  }

  /** A status decides, even if the body after it was cut off. */
  private void settle(String causeIfUnanswered) {
    settled = true;
    HttpResponse response = response();
    if (response != null && response.getCode() / 100 == 2) {
      means.settlements().ack(firing.getToken());
      return;
    }
    FailRequest.Builder failure =
        FailRequest.newBuilder()
            .addTokens(firing.getToken())
            .setReason(response == null ? causeIfUnanswered : Causes.ofStatus(response.getCode()))
            .setAbandoned(unanswered);
    Header retryAfter = response == null ? null : response.getFirstHeader(HttpHeaders.RETRY_AFTER);
    if (retryAfter != null) {
      RetryAfter.parse(retryAfter.getValue(), means.clusterMillis().getAsLong())
          .ifPresent(wait -> failure.setRetryAfter(Times.toProto(wait)));
    }
    means.settlements().fail(failure.build());
  }

  private @Nullable HttpResponse response() {
    return exchange == null ? null : exchange.response();
  }

  private long timeoutMillis() {
    return Times.millis(webhook.getTimeout());
  }

  private static boolean isClosure(Throwable error) {
    return error instanceof IOException && !(error instanceof MessageConstraintException);
  }
}
