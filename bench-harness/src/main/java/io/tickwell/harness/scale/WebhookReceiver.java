package io.tickwell.harness.scale;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.Message;
import org.apache.hc.core5.http.URIScheme;
import org.apache.hc.core5.http.impl.bootstrap.AsyncServerBootstrap;
import org.apache.hc.core5.http.impl.bootstrap.HttpAsyncServer;
import org.apache.hc.core5.http.message.BasicHttpResponse;
import org.apache.hc.core5.http.nio.AsyncRequestConsumer;
import org.apache.hc.core5.http.nio.AsyncServerRequestHandler;
import org.apache.hc.core5.http.nio.entity.BasicAsyncEntityConsumer;
import org.apache.hc.core5.http.nio.support.BasicRequestConsumer;
import org.apache.hc.core5.http.nio.support.BasicResponseProducer;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.reactor.IOReactorConfig;

/** An HTTP server on loopback and one thread. It reads each firing's payload, and answers 204. */
final class WebhookReceiver implements AsyncServerRequestHandler<Message<HttpRequest, byte[]>> {
  private final Map<String, Consumer<byte[]>> byPath = new ConcurrentHashMap<>();
  private final AtomicInteger unanswered = new AtomicInteger();
  private final int port;

  WebhookReceiver() throws InterruptedException, ExecutionException {
    HttpAsyncServer server =
        AsyncServerBootstrap.bootstrap()
            .setCanonicalHostName("127.0.0.1")
            .setIOReactorConfig(
                IOReactorConfig.custom().setIoThreadCount(1).setBacklogSize(1024).build())
            .register("*", this)
            .create();
    server.start();
    var listening =
        server
            .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), URIScheme.HTTP)
            .get();
    port = ((InetSocketAddress) listening.getAddress()).getPort();
  }

  String address() {
    return "127.0.0.1:" + port;
  }

  /** A URL whose payloads go to the handler. */
  String serve(String name, Consumer<byte[]> handler) {
    byPath.put("/" + name, handler);
    return "http://" + address() + "/" + name;
  }

  /** A URL that takes requests and never answers. */
  String hanging() {
    return "http://" + address() + "/hanging";
  }

  int unanswered() {
    return unanswered.get();
  }

  @Override
  public AsyncRequestConsumer<Message<HttpRequest, byte[]>> prepare(
      HttpRequest request, EntityDetails entity, HttpContext context) {
    return new BasicRequestConsumer<>(new BasicAsyncEntityConsumer());
  }

  @Override
  public void handle(
      Message<HttpRequest, byte[]> request, ResponseTrigger trigger, HttpContext context)
      throws HttpException, IOException {
    Consumer<byte[]> handler = byPath.get(request.getHead().getPath());
    if (handler == null) {
      unanswered.incrementAndGet();
      return;
    }
    var body = JsonParser.parseString(new String(request.getBody(), UTF_8)).getAsJsonObject();
    handler.accept(
        Base64.getDecoder().decode(body.getAsJsonObject("data").get("data").getAsString()));
    trigger.submitResponse(
        new BasicResponseProducer(new BasicHttpResponse(HttpStatus.SC_NO_CONTENT)), context);
  }
}
