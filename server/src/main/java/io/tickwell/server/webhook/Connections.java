package io.tickwell.server.webhook;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.tickwell.server.webhook.Target.Origin;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.apache.hc.core5.concurrent.FutureCallback;
import org.apache.hc.core5.http.HttpConnection;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.Http1StreamListener;
import org.apache.hc.core5.http.impl.bootstrap.AsyncRequesterBootstrap;
import org.apache.hc.core5.http.impl.bootstrap.HttpAsyncRequester;
import org.apache.hc.core5.http.nio.AsyncClientEndpoint;
import org.apache.hc.core5.http.nio.ssl.BasicClientTlsStrategy;
import org.apache.hc.core5.http.protocol.DefaultHttpProcessor;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.http.protocol.RequestContent;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.reactor.IOReactorConfig;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * HTTP/1.1 connections, used on the sender's thread. No request waits for another's connection.
 *
 * <p>HttpCore has no redirects, cookies, proxies or retries to turn off. Idle connections are kept
 * here, as its pool neither says whether one has been used nor opens a new one on demand.
 */
final class Connections implements AutoCloseable {
  record Connection(Origin origin, AsyncClientEndpoint endpoint, long openedNanos) {
    void send(Exchange exchange) {
      try {
        endpoint.execute(exchange, HttpCoreContext.create());
      } catch (IllegalStateException closed) {
        exchange.cancel();
      }
    }
  }

  private record Idle(Connection connection, long sinceNanos) {}

  /** With the sweep's second, this is under the 5 s for which many servers keep one. */
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(3);

  /** A busy endpoint's name is looked up again this often. */
  private static final long LIFE_NANOS = TimeUnit.MINUTES.toNanos(1);

  private static final int MOST_IDLE = 1024;

  private final HttpAsyncRequester requester;
  private final ListMultimap<Origin, Idle> idle = ArrayListMultimap.create();

  Connections(SSLContext tls, ScheduledExecutorService thread) {
    requester =
        AsyncRequesterBootstrap.bootstrap()
            .setIOReactorConfig(
                IOReactorConfig.custom()
                    .setIoThreadCount(Math.max(1, Runtime.getRuntime().availableProcessors() / 4))
                    .setSelectInterval(TimeValue.ofMilliseconds(250))
                    .build())
            .setHttp1Config(
                Http1Config.custom().setMaxLineLength(8 << 10).setMaxHeaderCount(100).build())
            .setHttpProcessor(new DefaultHttpProcessor(new RequestContent()))
            .setTlsStrategy(new BasicClientTlsStrategy(tls))
            .setStreamListener(new NoSocketTimeout())
            .setMaxTotal(Integer.MAX_VALUE)
            .setDefaultMaxPerRoute(Integer.MAX_VALUE)
            .create();
    requester.start();
    thread.scheduleWithFixedDelay(this::sweep, 1, 1, TimeUnit.SECONDS);
  }

  /** The connection that fell idle last, if there is one. */
  @Nullable Connection reuse(Origin origin) {
    List<Idle> kept = idle.get(origin);
    while (!kept.isEmpty()) {
      Connection connection = kept.remove(kept.size() - 1).connection();
      if (connection.endpoint().isConnected()) {
        return connection;
      }
      discard(connection);
    }
    return null;
  }

  /** Opens a new connection and sends on it, in time for the exchange to hear of a TLS failure. */
  CompletableFuture<Connection> open(
      Origin origin, InetAddress address, long timeoutMillis, Exchange first) {
    CompletableFuture<Connection> opened = new CompletableFuture<>();
    Authority authority = origin.authority();
    requester.connect(
        new HttpHost(origin.scheme(), address, authority.host(), authority.port()),
        Timeout.ofMilliseconds(timeoutMillis),
        null,
        new FutureCallback<>() {
          @Override
          public void completed(AsyncClientEndpoint endpoint) {
            Connection connection = new Connection(origin, endpoint, System.nanoTime());
            connection.send(first);
            opened.complete(connection);
          }

          @Override
          public void failed(Exception cause) {
            opened.completeExceptionally(cause);
          }

          @Override
          public void cancelled() {
            failed(new CancellationException("the node is stopping"));
          }
        });
    return opened;
  }

  /** Takes back a connection that can carry another request. */
  void keep(Connection connection) {
    long now = System.nanoTime();
    if (idle.size() < MOST_IDLE && now - connection.openedNanos() < LIFE_NANOS) {
      idle.put(connection.origin(), new Idle(connection, now));
    } else {
      retire(connection);
    }
  }

  void discard(Connection connection) {
    connection.endpoint().releaseAndDiscard();
  }

  @Override
  public void close() {
    requester.close(CloseMode.IMMEDIATE);
  }

  private void sweep() {
    long now = System.nanoTime();
    for (var kept = idle.values().iterator(); kept.hasNext(); ) {
      Idle next = kept.next();
      if (now - next.sinceNanos() > IDLE_NANOS) {
        kept.remove();
        retire(next.connection());
      }
    }
    // This also has the pool forget the hosts to which it has no connection left.
    requester.closeExpired();
  }

  /** Closes in good order, where discarding would reset the connection. */
  private void retire(Connection connection) {
    connection.endpoint().releaseAndReuse();
    requester.closeIdle(TimeValue.ZERO_MILLISECONDS);
  }

  /**
   * HttpCore leaves the time-out for connecting on the socket, where it would cut answers short.
   */
  private static final class NoSocketTimeout implements Http1StreamListener {
    @Override
    public void onRequestHead(HttpConnection connection, HttpRequest request) {
      connection.setSocketTimeout(Timeout.DISABLED);
    }

    @Override
    public void onResponseHead(HttpConnection connection, HttpResponse response) {}

    @Override
    public void onExchangeComplete(HttpConnection connection, boolean keepAlive) {}
  }
}
