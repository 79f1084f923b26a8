package io.tickwell.server.http;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Strings;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.tickwell.protocol.Limits;
import io.tickwell.server.api.Admission;
import io.tickwell.server.api.GrpcApi;
import io.tickwell.server.cluster.Readiness;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP server. Its threads only read and write: none waits for a call to be answered. */
public final class HttpApi implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HttpApi.class);

  private static final int BACKLOG = 1024;

  static {
    // The JDK's server takes its settings in no other way.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("sun.net.httpserver.maxReqTime", "30");
    System.setProperty("jdk.httpserver.maxConnections", "4096");
    System.setProperty("sun.net.httpserver.maxIdleConnections", "1024");
    // A client that is still sending would otherwise see a reset in place of its refusal.
    System.setProperty(
        "sun.net.httpserver.drainAmount", Integer.toString(4 * Limits.MESSAGE_BYTES));
  }

  private final HttpServer server;

  /** One for each connection that is sending or being answered, so a slow one holds up no other. */
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("tickwell-http-%d").build());

  private final JsonCalls calls;
  private final Admission admission;
  private final Readiness readiness;

  public HttpApi(HostAndPort listen, GrpcApi grpc, Admission admission, Readiness readiness)
      throws IOException {
    this.admission = admission;
    this.readiness = readiness;
    calls = new JsonCalls(grpc.services(), grpc.localChannel(), threads);
    server = HttpServer.create(new InetSocketAddress(listen.getHost(), listen.getPort()), BACKLOG);
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void handle(HttpExchange exchange) throws IOException {
    Admission.Ticket ticket = admission.newTicket();
    try {
      answer(exchange, ticket)
          .thenAccept(answer -> send(exchange, answer))
          .whenComplete((unused, failure) -> ticket.close());
    } catch (IOException | RuntimeException e) {
      ticket.close();
      throw e;
    }
  }

  private CompletableFuture<Answer> answer(HttpExchange exchange, Admission.Ticket ticket)
      throws IOException {
    return switch (Strings.nullToEmpty(exchange.getRequestURI().getPath())) {
      case "/healthz" -> completedFuture(Answer.text(200, "ok"));
      case "/readyz" ->
          completedFuture(
              readiness
                  .obstacle()
                  .map(why -> Answer.text(503, "not ready: " + why))
                  .orElse(Answer.text(200, "ready")));
      default -> calls.answer(exchange, ticket);
    };
  }

  private static void send(HttpExchange exchange, Answer answer) {
    try (exchange) {
      answer.send(exchange);
    } catch (IOException e) {
      LOG.debug("an HTTP client left before its answer", e);
    }
  }
}
