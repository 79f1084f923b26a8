package io.tickwell.server.webhook;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.tickwell.server.leader.delivery.WebhookPoster;
import io.tickwell.v1.FailRequest;
import io.tickwell.v1.Firing;
import io.tickwell.v1.Webhook;
import java.net.InetAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.apache.hc.core5.ssl.SSLContexts;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's webhook requests. One thread runs them all, and waits for none. It and the HTTP client
 * start with the first. The shards' leaders bound how many there are.
 */
public final class WebhookSender implements WebhookPoster, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WebhookSender.class);
  private static final Duration GRACE = Duration.ofSeconds(2);

  private final Addresses addresses;
  private final Supplier<SSLContext> tls;
  private final LongSupplier clusterMillis;
  private final Settlements settlements;
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(
          1,
          new ThreadFactoryBuilder().setNameFormat("webhooks").setDaemon(true).build(),
          new ThreadPoolExecutor.DiscardPolicy());
  private final AtomicInteger inProgress = new AtomicInteger();
  private final CountDownLatch drained = new CountDownLatch(1);
  private volatile boolean closing;
  private Delivery.@Nullable Means means;

  public WebhookSender(AllowList allowed, LongSupplier clusterMillis, Settlements settlements) {
    this(
        new Addresses(allowed, InetAddress::getAllByName),
        () -> SSLContexts.createSystemDefault(),
        clusterMillis,
        settlements);
  }

  WebhookSender(
      Addresses addresses,
      Supplier<SSLContext> tls,
      LongSupplier clusterMillis,
      Settlements settlements) {
    this.addresses = addresses;
    this.tls = tls;
    this.clusterMillis = clusterMillis;
    this.settlements = settlements;
    thread.setRemoveOnCancelPolicy(true);
  }

  /** Fails with {@code INVALID_ARGUMENT} unless this node would connect to the URL. */
  public CompletableFuture<Void> requireAllowed(String url) {
    Target target;
    try {
      target = Target.parse(url);
    } catch (IllegalArgumentException e) {
      return CompletableFuture.failedFuture(invalid(e.getMessage()));
    }
    CompletableFuture<Void> verdict = new CompletableFuture<>();
    addresses
        .of(target.origin().authority())
        .whenComplete(
            (admitted, error) -> {
              if (error == null) {
                // The first firing then need not wait for the client to start.
                thread.execute(this::means);
                verdict.complete(null);
              } else {
                verdict.completeExceptionally(invalid(Causes.ofLookup(error)));
              }
            });
    return verdict;
  }

  @Override
  public void post(Webhook webhook, Firing firing, Runnable ended) {
    inProgress.incrementAndGet();
    thread.execute(() -> begin(webhook, firing, () -> end(ended)));
  }

  /**
   * Gives the requests in progress a moment, so that a clean stop repeats none that were answered.
   * The rest are dropped, and their holds run out as a worker's would.
   */
  @Override
  public void close() {
    closing = true;
    if (inProgress.get() > 0 && !Uninterruptibles.awaitUninterruptibly(drained, GRACE)) {
      LOG.info("stopping with {} webhook requests unanswered", inProgress.get());
    }
    stop();
  }

  /** Once closing, the leader is not told of the room, so that it claims no more. */
  private void end(Runnable ended) {
    boolean last = inProgress.decrementAndGet() == 0;
    if (!closing) {
      ended.run();
    } else if (last) {
      drained.countDown();
    }
  }

  private synchronized void stop() {
    thread.shutdownNow();
    addresses.close();
    if (means != null) {
      means.connections().close();
    }
  }

  private void begin(Webhook webhook, Firing firing, Runnable ended) {
    Delivery delivery;
    try {
      delivery = new Delivery(means(), webhook, Target.parse(webhook.getUrl()), firing, ended);
    } catch (RuntimeException e) {
      // Such as a trust store that cannot be read, or no file descriptor to be had.
      String reason = "webhook could not be sent: " + Throwables.getRootCause(e).getMessage();
      settlements.fail(
          FailRequest.newBuilder().addTokens(firing.getToken()).setReason(reason).build());
      ended.run();
      return;
    }
    delivery.start();
  }

  private synchronized Delivery.Means means() {
    if (means == null) {
      if (thread.isShutdown()) {
        throw new IllegalStateException("the node is stopping");
      }
      Connections connections = new Connections(tls.get(), thread);
      means = new Delivery.Means(thread, addresses, connections, clusterMillis, settlements);
    }
    return means;
  }

  private static StatusRuntimeException invalid(@Nullable String message) {
    return Status.INVALID_ARGUMENT.withDescription(message).asRuntimeException();
  }
}
