package io.tickwell.server.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.net.InetAddresses;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import io.grpc.Status;
import io.tickwell.protocol.Times;
import io.tickwell.server.webhook.ScriptedEndpoint.Request;
import io.tickwell.server.webhook.ScriptedEndpoint.Script;
import io.tickwell.v1.FailRequest;
import io.tickwell.v1.Firing;
import io.tickwell.v1.Webhook;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ServerSocketFactory;
import javax.net.ssl.SSLContext;
import org.apache.hc.core5.ssl.SSLContexts;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sender against receivers on loopback, with a made-up resolver. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WebhookSenderTest implements Settlements {
  private static final String OLD = "whsec_" + "A".repeat(32);
  private static final String NEW = "whsec_" + "B".repeat(32);
  private static final Duration PATIENT = Duration.ofSeconds(50);
  private static final Duration BRIEF = Duration.ofMillis(700);
  private static final Script OK = request -> request.reply(200, "");
  private static final Script DROP = request -> request.socket().close();
  private static final Script HANG = request -> {};

  private final Map<String, CompletableFuture<Optional<FailRequest>>> outcomes =
      new ConcurrentHashMap<>();
  private final AtomicInteger posts = new AtomicInteger();
  private final AtomicInteger settlements = new AtomicInteger();
  private final AtomicInteger ends = new AtomicInteger();
  private final CompletableFuture<Void> slowName = new CompletableFuture<>();
  private final List<AutoCloseable> opened = new CopyOnWriteArrayList<>();
  private WebhookSender sender = sender(SSLContexts.createDefault(), "127.0.0.0/8");

  @AfterEach
  void eachPostIsSettledAndEndedOnce() throws Exception {
    try {
      until(() -> assertThat(ends).hasValue(posts.get()));
      assertThat(settlements).hasValue(posts.get());
    } finally {
      for (AutoCloseable each : opened) {
        each.close();
      }
    }
  }

  @Test
  void theStandardVerifierAcceptsEachSecretAndATaskCannotAddAHeader() throws Exception {
    ScriptedEndpoint endpoint = endpoint(OK);
    String forged = "x\r\nwebhook-id: forged\r\nx-evil: 1";
    Firing.Builder firing = Firing.newBuilder().setId(forged).putHeaders(forged, forged);

    assertThat(
            post(url(endpoint, "//a?b=%20"), PATIENT, firing.setText("é".repeat(128 << 10))).join())
        .isEmpty();

    Request request = endpoint.requests.get(0);
    assertThat(request.line()).isEqualTo("POST //a?b=%20 HTTP/1.1");
    assertThat(request.headers())
        .containsEntry("webhook-id", List.of("firing-1"))
        .containsEntry("content-type", List.of("application/json"))
        .containsEntry("host", List.of("127.0.0.1:" + endpoint.port()))
        .containsOnlyKeys(
            "host",
            "user-agent",
            "content-type",
            "content-length",
            "webhook-id",
            "webhook-timestamp",
            "webhook-signature");
    verify(OLD, request);
    verify(NEW, request);
    assertThatThrownBy(() -> verify("whsec_" + "C".repeat(32), request))
        .isInstanceOf(WebhookVerificationException.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {301, 307, 404, 429, 500})
  void anyOtherStatusFailsAndIsNotFollowed(int status) throws IOException {
    ScriptedEndpoint endpoint =
        endpoint(request -> request.reply(status, "Location: /next\r\nRetry-After: 7\r\n"));

    FailRequest failure = failure(url(endpoint, "/?hidden"), PATIENT);

    assertThat(failure.getReason()).contains("HTTP " + status).doesNotContain("hidden");
    assertThat(failure.getRetryAfter().getSeconds()).isEqualTo(7);
    assertThat(failure.getAbandoned()).isFalse();
    assertThat(endpoint.requests).hasSize(1);
  }

  @Test
  void aConnectionIsReusedAndOutlivesTheTimeoutOfItsFirstRequest() throws IOException {
    ScriptedEndpoint endpoint =
        endpoint(
            request -> {
              Thread.sleep(request.turn() == 2 ? 1500 : 0);
              request.write("HTTP/1.1 103 Hints\r\n\r\nHTTP/1.1 204 \r\nSet-Cookie: a=b\r\n\r\n");
            });

    assertThat(post(url(endpoint, "/"), Duration.ofSeconds(1)).join()).isEmpty();
    assertThat(post(url(endpoint, "/"), PATIENT).join()).isEmpty();

    assertThat(endpoint.accepted).hasSize(1);
    assertThat(endpoint.requests.get(1).headers()).doesNotContainKey("cookie");
    until(() -> assertThat(endpoint.open).as("closed once idle").hasValue(0));
  }

  @Test
  void aKeptConnectionThatIsDroppedCostsNoAttemptAndTheRepeatIsMarked() throws Exception {
    ScriptedEndpoint endpoint =
        endpoint(request -> (request.turn() == 1 ? OK : DROP).answer(request));

    assertThat(post(url(endpoint, "/"), PATIENT).join()).isEmpty();
    assertThat(post(url(endpoint, "/"), PATIENT).join()).isEmpty();

    assertThat(endpoint.requests)
        .extracting(request -> request.body().contains("\"redelivered\":true"))
        .containsExactly(false, false, true);
    verify(NEW, endpoint.requests.get(2));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "Connection: close\r\n"})
  void anEndpointThatClosesAfterEachAnswerCostsNoAttempts(String header) throws IOException {
    ScriptedEndpoint endpoint =
        endpoint(
            request -> {
              request.reply(200, header);
              request.socket().close();
            });

    for (int i = 0; i < 100; i++) {
      assertThat(post(url(endpoint, "/"), PATIENT).join()).isEmpty();
    }
    assertThat(endpoint.requests).hasSize(100);
  }

  @Test
  void aRequestThatGetsNoProperAnswerIsAbandonedAndNotRepeated() throws IOException {
    Map<Script, String> causes =
        Map.of(
            DROP,
            "closed the connection",
            request -> request.write("hidden\r\n".repeat(20)),
            "not valid HTTP",
            request -> request.reply(200, "a: hidden\r\n".repeat(200)),
            "too many or too long headers",
            request -> request.write("HTTP/1.1 200 OK\r\na: " + "hidden".repeat(9000)),
            "too many or too long headers");

    for (Map.Entry<Script, String> each : causes.entrySet()) {
      ScriptedEndpoint endpoint = endpoint(each.getKey());
      FailRequest failure = failure(url(endpoint, "/"), PATIENT);

      assertThat(failure.getReason()).contains(each.getValue()).doesNotContain("hidden");
      assertThat(failure.getAbandoned()).isTrue();
      assertThat(endpoint.requests).hasSize(1);
    }
  }

  @Test
  void theDeadlineCutsOffATricklingHead() throws IOException {
    ScriptedEndpoint endpoint = endpoint(endless("HTTP/1.1 200 OK\r\na: ", "x", 20));

    FailRequest failure = failure(url(endpoint, "/"), BRIEF);

    assertThat(failure.getReason()).isEqualTo("webhook timed out after 700 ms, with no answer");
    assertThat(failure.getAbandoned()).isTrue();
    until(() -> assertThat(endpoint.open).hasValue(0));
  }

  @Test
  void aStatusStandsWhenItsBodyIsCutOffForTimeOrSize() throws IOException {
    ScriptedEndpoint slow = endpoint(endless("HTTP/1.1 200 OK\r\n\r\n", "x", 20));
    ScriptedEndpoint huge = endpoint(endless("HTTP/1.1 200 OK\r\n\r\n", "x".repeat(8192), 0));

    assertThat(post(url(slow, "/"), BRIEF).join()).isEmpty();
    assertThat(post(url(huge, "/"), Duration.ofMinutes(5)).join()).isEmpty();

    until(() -> assertThat(slow.open.get() + huge.open.get()).isZero());
  }

  @Test
  void aHangingPathAndASlowNameHoldUpNoOther() throws IOException {
    ScriptedEndpoint endpoint =
        endpoint(request -> (request.line().contains("hang") ? HANG : OK).answer(request));
    List<CompletableFuture<?>> stuck = new ArrayList<>();
    IntStream.range(0, 64).forEach(i -> stuck.add(post(url(endpoint, "/hang"), PATIENT)));
    var slow = post("http://slow.test:" + endpoint.port(), PATIENT);
    until(() -> assertThat(endpoint.requests).hasSize(64));

    assertThat(post(url(endpoint, "/"), PATIENT).join()).isEmpty();
    assertThat(post("http://one.test:" + endpoint.port(), PATIENT).join()).isEmpty();

    assertThat(stuck).noneMatch(CompletableFuture::isDone);
    assertThat(slow).isNotDone();
    slowName.complete(null);
    assertThat(slow.join()).isEmpty();
    endpoint.close();
  }

  @Test
  void aLookupThatOutlastsTheDeadlineSendsNothingAndKeepsItsPlaceTillItReturns()
      throws IOException {
    ScriptedEndpoint endpoint = endpoint(OK);

    FailRequest failure = failure("http://slow.test:" + endpoint.port(), Duration.ofMillis(50));

    assertThat(failure.getReason()).contains("timed out", "while connecting");
    assertThat(failure.getAbandoned()).isFalse();
    assertThat(ends).hasValue(0);
    slowName.complete(null);
    until(() -> assertThat(ends).hasValue(1));
    assertThat(endpoint.accepted).isEmpty();
  }

  @Test
  void deadlinesThatFallAtAnyStepLeakNothingAndHideNoRequest() throws IOException {
    ScriptedEndpoint endpoint = endpoint(HANG);
    List<String> neverSent = new ArrayList<>();

    for (int i = 1; i <= 100; i++) {
      if (!failure(url(endpoint, "/"), Duration.ofMillis(1 + i % 3)).getAbandoned()) {
        neverSent.add("firing-" + i);
      }
    }

    until(() -> assertThat(ends).hasValue(100));
    until(() -> assertThat(endpoint.open).hasValue(0));
    assertThat(endpoint.requests)
        .noneMatch(request -> neverSent.containsAll(request.headers().get("webhook-id")));
  }

  @Test
  void eachAddressIsTriedAndARefusedConnectionIsNamed() throws IOException {
    ScriptedEndpoint endpoint = endpoint(OK);

    assertThat(post("http://two.test:" + endpoint.port(), PATIENT).join()).isEmpty();
    FailRequest failure = failure("http://127.0.0.2:" + endpoint.port(), PATIENT);

    assertThat(failure.getReason()).contains("127.0.0.2", "connection refused");
    assertThat(failure.getAbandoned()).isFalse();
    assertThat(failure("http://none.test/", PATIENT).getReason()).contains("does not resolve");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "127.0.0.2/32"})
  void anAddressOutsideTheListIsRefusedWhenSetAndNeverConnectedTo(String rule) throws IOException {
    ScriptedEndpoint endpoint = endpoint(OK);
    sender.requireAllowed(url(endpoint, "/")).join();
    sender = sender(SSLContexts.createDefault(), rule);

    for (String url : List.of(url(endpoint, "/"), "http://one.test:" + endpoint.port())) {
      Status status = sender.requireAllowed(url).handle((ok, e) -> Status.fromThrowable(e)).join();

      assertThat(status.getCode()).isEqualTo(Status.Code.INVALID_ARGUMENT);
      assertThat(status.getDescription()).contains("webhook.url", "--webhook-allow");
      assertThat(failure(url, PATIENT).getReason()).isEqualTo(status.getDescription());
    }
    assertThat(endpoint.accepted).isEmpty();
  }

  @Test
  void closingWaitsForAnAnswerAndAsksForNoMoreWork() throws IOException {
    ScriptedEndpoint endpoint = endpoint(HANG);
    var outcome = post(url(endpoint, "/"), PATIENT);
    until(() -> assertThat(endpoint.requests).hasSize(1));
    Thread closer = new Thread(sender::close);
    closer.start();
    until(() -> assertThat(closer.getState()).isEqualTo(Thread.State.TIMED_WAITING));

    endpoint.requests.get(0).reply(200, "");

    assertThat(outcome.join()).isEmpty();
    until(() -> assertThat(closer.isAlive()).isFalse());
    assertThat(ends.getAndIncrement()).isZero();
  }

  @Test
  void tlsChecksTheIssuerAndTheName(@TempDir Path directory) throws Exception {
    SSLContext own = selfSigned(directory.resolve("keys.p12"));
    ScriptedEndpoint endpoint = opened(new ScriptedEndpoint(own.getServerSocketFactory(), OK));
    String named = "https://one.test:" + endpoint.port();

    FailRequest untrusted = failure(named, PATIENT);
    sender = sender(own, "127.0.0.0/8");
    FailRequest misnamed = failure("https://two.test:" + endpoint.port(), PATIENT);

    assertThat(untrusted.getReason()).contains("TLS", "certification path");
    assertThat(misnamed.getReason()).contains("TLS", "two.test");
    assertThat(List.of(untrusted, misnamed)).noneMatch(FailRequest::getAbandoned);
    assertThat(endpoint.requests).isEmpty();
    assertThat(post(named, PATIENT).join()).isEmpty();
    assertThat(post(named, PATIENT, Firing.newBuilder().setText("x".repeat(256 << 10))).join())
        .isEmpty();
    assertThat(endpoint.requests).extracting(Request::turn).containsExactly(1, 2);
  }

  @Override
  public void ack(String token) {
    settlements.incrementAndGet();
    outcomes.get(token).complete(Optional.empty());
  }

  @Override
  public void fail(FailRequest request) {
    settlements.incrementAndGet();
    outcomes.get(request.getTokens(0)).complete(Optional.of(request));
  }

  private WebhookSender sender(SSLContext tls, String rule) {
    Addresses addresses = new Addresses(AllowList.parse(List.of(rule)), this::resolve);
    return opened(new WebhookSender(addresses, () -> tls, System::currentTimeMillis, this));
  }

  private InetAddress[] resolve(String name) throws UnknownHostException {
    if (name.equals("none.test")) {
      throw new UnknownHostException(name);
    } else if (name.equals("slow.test")) {
      slowName.join();
    }
    return (name.equals("two.test") ? Stream.of("127.0.0.2", "127.0.0.1") : Stream.of("127.0.0.1"))
        .map(InetAddresses::forString)
        .toArray(InetAddress[]::new);
  }

  private FailRequest failure(String url, Duration timeout) {
    return post(url, timeout).join().orElseThrow();
  }

  private CompletableFuture<Optional<FailRequest>> post(String url, Duration timeout) {
    return post(url, timeout, Firing.newBuilder());
  }

  /** Completes with the failure, or with nothing for an ack. */
  private CompletableFuture<Optional<FailRequest>> post(
      String url, Duration timeout, Firing.Builder firing) {
    int number = posts.incrementAndGet();
    CompletableFuture<Optional<FailRequest>> outcome = new CompletableFuture<>();
    outcomes.put("token-" + number, outcome);
    sender.post(
        Webhook.newBuilder()
            .setUrl(url)
            .addSecrets(NEW)
            .addSecrets(OLD)
            .setTimeout(Times.toProto(timeout))
            .build(),
        firing.setFiringId("firing-" + number).setToken("token-" + number).build(),
        ends::incrementAndGet);
    return outcome;
  }

  private ScriptedEndpoint endpoint(Script script) throws IOException {
    return opened(new ScriptedEndpoint(ServerSocketFactory.getDefault(), script));
  }

  private <T extends AutoCloseable> T opened(T resource) {
    opened.add(resource);
    return resource;
  }

  private static String url(ScriptedEndpoint endpoint, String path) {
    return "http://127.0.0.1:" + endpoint.port() + path;
  }

  private static Script endless(String start, String part, long pauseMillis) {
    return request -> {
      request.write(start);
      while (true) {
        request.write(part);
        Thread.sleep(pauseMillis);
      }
    };
  }

  private static void verify(String secret, Request request) throws Exception {
    new com.standardwebhooks.Webhook(secret).verify(request.body(), request.headers());
  }

  private static void until(Runnable assertion) {
    await()
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofSeconds(20))
        .untilAsserted(assertion::run);
  }

  /** Serves as one.test, and trusts only that certificate. */
  private static SSLContext selfSigned(Path store) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=one.test"));
    command.addAll(List.of("-ext", "san=dns:one.test", "-storepass", "password"));
    command.addAll(List.of("-keystore", store.toString()));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    char[] password = "password".toCharArray();
    return SSLContexts.custom()
        .loadKeyMaterial(store, password, password)
        .loadTrustMaterial(store, password)
        .build();
  }
}
