package io.tickwell.server.webhook;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hc.core5.http.ConnectionClosedException;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.MessageConstraintException;
import org.apache.hc.core5.http.impl.BasicEntityDetails;
import org.apache.hc.core5.http.impl.DefaultConnectionReuseStrategy;
import org.apache.hc.core5.http.nio.AsyncClientExchangeHandler;
import org.apache.hc.core5.http.nio.CapacityChannel;
import org.apache.hc.core5.http.nio.DataStreamChannel;
import org.apache.hc.core5.http.nio.RequestChannel;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/** One request on one connection, driven by the I/O thread. It keeps only the response's head. */
final class Exchange implements AsyncClientExchangeHandler {
  private enum Stage {
    WAITING,
    SENT,
    WITHHELD
  }

  private static final ContentType JSON = ContentType.create("application/json");

  /** A short body is read to keep the connection. After this much, a new one is cheaper. */
  private static final int MOST_BODY_BYTES = 64 << 10;

  private static final int MOST_INTERIM_RESPONSES = 8;

  private final HttpRequest request;
  private final ByteBuffer body;
  private final AtomicReference<Stage> stage = new AtomicReference<>(Stage.WAITING);
  private final CompletableFuture<Boolean> end = new CompletableFuture<>();
  private volatile @Nullable HttpResponse response;
  private boolean keepAlive;
  private int bodyBytes;
  private int interimResponses;

  Exchange(HttpRequest request, byte[] body) {
    this.request = request;
    this.body = ByteBuffer.wrap(body);
  }

  /** Completes with whether the connection can take another request. */
  CompletableFuture<Boolean> end() {
    return end;
  }

  /** Set once its head has come, whatever then becomes of its body. */
  @Nullable HttpResponse response() {
    return response;
  }

  /** Keeps the request from going out, and returns false if it is too late for that. */
  boolean withhold() {
    return stage.compareAndExchange(Stage.WAITING, Stage.WITHHELD) != Stage.SENT;
  }

  @Override
  public void produceRequest(RequestChannel channel, HttpContext context)
      throws HttpException, IOException {
    if (!stage.compareAndSet(Stage.WAITING, Stage.SENT)) {
      throw new ConnectionClosedException();
    }
    channel.sendRequest(request, new BasicEntityDetails(body.remaining(), JSON), context);
  }

  @Override
  public int available() {
    return body.remaining();
  }

  @Override
  public void produce(DataStreamChannel channel) throws IOException {
    channel.write(body);
    if (!body.hasRemaining()) {
      channel.endStream();
    }
  }

  @Override
  public void consumeInformation(HttpResponse interim, HttpContext context) throws IOException {
    if (++interimResponses > MOST_INTERIM_RESPONSES) {
      throw new MessageConstraintException("too many interim responses");
    }
  }

  @Override
  public void consumeResponse(
      HttpResponse head, @Nullable EntityDetails entity, HttpContext context) {
    response = head;
    keepAlive =
        !body.hasRemaining()
            && DefaultConnectionReuseStrategy.INSTANCE.keepAlive(request, head, context);
    if (entity == null) {
      end.complete(keepAlive);
    }
  }

  @Override
  public void updateCapacity(CapacityChannel channel) throws IOException {
    channel.update(MOST_BODY_BYTES);
  }

  @Override
  public void consume(ByteBuffer part) throws IOException {
    bodyBytes += part.remaining();
    part.position(part.limit());
    if (bodyBytes > MOST_BODY_BYTES) {
      throw new MessageConstraintException("the body is too long");
    }
  }

  @Override
  public void streamEnd(@Nullable List<? extends Header> trailers) {
    end.complete(keepAlive);
  }

  @Override
  public void failed(Exception cause) {
    end.completeExceptionally(cause);
  }

  @Override
  public void cancel() {
    failed(new ConnectionClosedException());
  }

  @Override
  public void releaseResources() {
    if (!end.isDone()) {
      cancel();
    }
  }
}
