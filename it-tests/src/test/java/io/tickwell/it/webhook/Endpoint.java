package io.tickwell.it.webhook;

import static io.tickwell.it.process.Patience.await;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.tickwell.it.fixture.Json;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** A receiver on 127.0.0.1. A test answers each request itself, or leaves it hanging. */
final class Endpoint implements AutoCloseable {
  record Request(Instant time, Map<String, List<String>> headers, String body, HttpExchange http) {
    String id() {
      return headers.get("webhook-id").get(0);
    }

    String field(String path) {
      return Json.parse(body).text(path);
    }

    boolean isSignedWith(String secret) throws Exception {
      try {
        new Webhook(secret).verify(body, headers);
        return true;
      } catch (WebhookVerificationException e) {
        return false;
      }
    }

    Request with(String header, String value) {
      http.getResponseHeaders().add(header, value);
      return this;
    }

    void answer(int status) throws IOException {
      http.sendResponseHeaders(status, -1);
      http.close();
    }
  }

  private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 1024);
  private final List<Request> requests = new CopyOnWriteArrayList<>();

  Endpoint() throws IOException {
    server.createContext("/", this::record);
    server.start();
  }

  String address() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  String url(String path) {
    return "http://" + address() + path;
  }

  List<Request> requests(String path) {
    return requests.stream()
        .filter(request -> request.http().getRequestURI().getPath().equals(path))
        .toList();
  }

  /** Waits for a path's request of this number, from 1. */
  Request request(String path, int number) {
    return await("request " + number + " to " + path)
        .until(() -> requests(path), all -> all.size() >= number)
        .get(number - 1);
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void record(HttpExchange http) throws IOException {
    Map<String, List<String>> headers = new HashMap<>();
    http.getRequestHeaders()
        .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values));
    String body = new String(http.getRequestBody().readAllBytes(), UTF_8);
    requests.add(new Request(Instant.now(), headers, body, http));
  }
}
