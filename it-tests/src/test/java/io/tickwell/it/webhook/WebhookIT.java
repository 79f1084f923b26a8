package io.tickwell.it.webhook;

import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.tickwell.it.fixture.Refusals.assertRefused;
import static io.tickwell.it.fixture.Refusals.onceAvailable;
import static io.tickwell.it.fixture.Requests.ids;
import static io.tickwell.it.fixture.Requests.newQueue;
import static io.tickwell.it.fixture.Requests.now;
import static io.tickwell.it.process.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.it.fixture.Api;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.it.scenarios.Launchers;
import io.tickwell.it.webhook.Endpoint.Request;
import io.tickwell.protocol.Times;
import io.tickwell.v1.CancelTaskResponse;
import io.tickwell.v1.ListQueuesRequest;
import io.tickwell.v1.QueueSettings;
import io.tickwell.v1.Task;
import io.tickwell.v1.UpdateQueueRequest;
import io.tickwell.v1.UpdateQueueResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Webhooks from three nodes, which allow 127.0.0.1 and not 127.0.0.2. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class WebhookIT {
  private static final String HIDDEN = "Hidden".repeat(5);
  private static final String OLD = "whsec_" + HIDDEN + "AA";
  private static final String NEW = "whsec_" + HIDDEN + "BB";
  private static final String ID = "order-1";
  private static final int PER_URL_AND_SHARD = 64;
  private static final String STRANDED = "stranded";
  private static final String BARRED = "barred";

  @AutoClose private static TestCluster cluster;
  @AutoClose private static Endpoint endpoint;
  @AutoClose private static Endpoint otherPort;
  private static Api api;
  private static String restarted;

  private final String queue = newQueue();
  private final String hook = "/" + queue;
  private final String hang = hook + "/hang";

  /** The repeat of a dead leader's request takes over 10 s, which the other tests fill. */
  @BeforeAll
  static void killALeaderDuringARequestAndRestartItWithANarrowerList() throws IOException {
    endpoint = new Endpoint();
    otherPort = new Endpoint();
    Path launcher =
        Launchers.write("webhooks", "export TICKWELL_WEBHOOK_ALLOW=$(cat \"${0%/*}/allowed\")");
    Path allowed = launcher.resolveSibling("allowed");
    Files.writeString(allowed, "127.0.0.3:80,127.0.0.1/32");
    cluster = TestCluster.start("webhooks", 3, TestCluster.SMALL_HEAP, launcher);
    restarted = cluster.leaderOf(STRANDED, ID);
    api = cluster.api(cluster.others(restarted).get(0));
    QueueSettings.Builder elsewhere = settings("/").setMaxAttempts(1);
    elsewhere.getWebhookBuilder().setUrl(otherPort.url("/"));
    set(BARRED, elsewhere);
    set(STRANDED, settings("/" + STRANDED, Duration.ofSeconds(1)));
    api.add(now(STRANDED, ID));
    endpoint.request("/" + STRANDED, 1);

    cluster.kill(restarted);
    Files.writeString(allowed, endpoint.address());
    cluster.heal();
  }

  @AfterEach
  void noAnswerOrLogHoldsASecret() throws IOException {
    var queues =
        onceAvailable(() -> api.admin().listQueues(ListQueuesRequest.getDefaultInstance()));
    assertThat(queues.toString()).contains(endpoint.address()).doesNotContain(HIDDEN);
    assertThat(api.queue(STRANDED).toString()).contains(endpoint.address()).doesNotContain(HIDDEN);
    for (String node : cluster.ids()) {
      assertThat(Files.readString(cluster.log(node))).doesNotContain(HIDDEN);
    }
  }

  @Test
  void aFiringIsSignedAndKeepsItsIdUntilA2xxEndsIt() throws Exception {
    set(queue, settings(hook));
    api.add(now(queue, ID).setText("unpaid").putHeaders("x-tenant", "7"));

    endpoint.request(hook, 1).with("Location", endpoint.url("/moved")).answer(307);
    endpoint.request(hook, 2).answer(500);
    Request third = endpoint.request(hook, 3);
    Instant refused = Instant.now();
    third.with("Retry-After", "1").answer(429);
    Request last = endpoint.request(hook, 4);
    last.answer(204);

    Task done = awaitState(queue, ID, Task.State.DONE);
    assertThat(last.time()).isAfter(refused.plusMillis(900));
    assertThat(endpoint.requests("/moved")).isEmpty();
    assertThat(endpoint.requests(hook))
        .extracting(request -> request.field("data.attempt"))
        .containsExactly("1", "2", "3", "4");
    for (Request request : endpoint.requests(hook)) {
      assertThat(request.isSignedWith(OLD)).isTrue();
      assertThat(request.id()).isEqualTo(last.field("data.firingId"));
      assertThat(request.headers()).doesNotContainKey("x-tenant");
    }
    assertThat(last.field("data.text")).isEqualTo("unpaid");
    assertThat(last.field("data.headers.x-tenant")).isEqualTo("7");
    assertThat(last.field("timestamp")).isEqualTo(Times.instant(done.getDueTime()).toString());
  }

  @Test
  void aReplacedSecretGoesOnSigningBesideTheNewOne() throws Exception {
    set(queue, settings(hook));
    api.add(now(queue, ID));
    Request before = endpoint.request(hook, 1);
    UpdateQueueRequest.Builder rotation = UpdateQueueRequest.newBuilder().setQueue(queue);
    rotation.getSettingsBuilder().getWebhookBuilder().addSecrets(NEW);
    rotation.getUpdateMaskBuilder().addPaths("webhook.secrets");

    assertThat(api.admin().updateQueue(rotation.build()).toString()).doesNotContain(HIDDEN);
    before.answer(401);

    Request after = endpoint.request(hook, 2);
    after.answer(200);
    assertThat(before.isSignedWith(NEW)).isFalse();
    assertThat(after.isSignedWith(NEW)).isTrue();
    assertThat(after.isSignedWith(OLD)).isTrue();
  }

  @Test
  void aTaskIsDeadAfterItsAttemptsAndShowsTheCause() throws IOException {
    set(queue, settings(hook + "?key=private").setMaxAttempts(2));
    api.add(now(queue, ID));

    endpoint.request(hook, 1).answer(500);
    endpoint.request(hook, 2).answer(503);

    Task dead = awaitState(queue, ID, Task.State.DEAD);
    assertThat(dead.getAttempts()).isEqualTo(2);
    assertThat(dead.getLastError()).isEqualTo("webhook answered HTTP 503");
  }

  @Test
  void aRequestThatTimesOutMayHaveRunSoItCannotBeCalledCancelled() {
    QueueSettings.Builder settings = settings(hang, Duration.ofSeconds(1));
    set(queue, settings.setMinBackoff(Times.toProto(Duration.ofMinutes(10))));
    api.add(now(queue, ID));

    await("the time-out")
        .untilAsserted(() -> assertThat(api.get(queue, ID).getLastError()).contains("timed out"));

    assertThat(endpoint.requests(hang)).hasSize(1);
    assertThat(api.cancel(queue, ID).getOutcome())
        .isEqualTo(CancelTaskResponse.Outcome.ALREADY_FIRING);
  }

  @Test
  void aWebhookThatIsNotAllowedOrIsMalformedIsRefusedAndChangesNothing() {
    set(queue, settings(hook));
    QueueSettings.Builder outside = settings(hook).setPaused(true);
    outside.getWebhookBuilder().setUrl(endpoint.url(hook).replace("127.0.0.1", "127.0.0.2"));
    QueueSettings.Builder malformed = settings("/other");
    malformed.getWebhookBuilder().addSecrets(HIDDEN);

    assertRefused(INVALID_ARGUMENT, () -> set(queue, outside))
        .contains("webhook.url", "--webhook-allow 127.0.0.2:");
    assertRefused(INVALID_ARGUMENT, () -> set(queue, malformed))
        .contains("webhook.secrets")
        .doesNotContain(HIDDEN);
    assertRefused(
            INVALID_ARGUMENT, () -> set(TestCluster.sharedSingle().api(), queue, settings(hook)))
        .contains("webhook.url", "webhooks are off", "--webhook-allow 127.0.0.1:");

    QueueSettings kept = api.queue(queue).getSettings();
    assertThat(kept.getWebhook().getUrl()).isEqualTo(endpoint.url(hook));
    assertThat(kept.getPaused()).isFalse();
  }

  @Test
  @Order(1) // It warms every node up for the test with a short time-out.
  void aFloodThatHangsTakesBoundedConnectionsAndHoldsUpNoOtherPath() throws IOException {
    String flooded = newQueue();
    int bound = PER_URL_AND_SHARD * cluster.ids().size();
    set(flooded, settings(hang).setMaxAttempts(1));
    set(queue, settings(hook));
    api.addAll(ids("flood", 3000), id -> now(flooded, id));
    endpoint.request(hang, bound);

    api.addAll(ids("healthy", 30), id -> now(queue, id));
    for (int number = 1; number <= 30; number++) {
      endpoint.request(hook, number).answer(200);
    }

    ids("healthy", 30).forEach(id -> awaitState(queue, id, Task.State.DONE));
    assertThat(endpoint.requests(hang)).hasSize(bound);
    assertThat(api.queue(flooded).getDead()).isZero();
    set(flooded, QueueSettings.newBuilder().setPaused(true));
  }

  @Test
  void aNodeRestartedWithANarrowerListDoesNotConnect() {
    Function<String, Integer> shards = api.shardsOf(BARRED);
    String itsOwn =
        ids("task", 100).stream()
            .filter(id -> api.leaderOf(shards.apply(id)).equals(restarted))
            .findFirst()
            .orElseThrow();

    api.add(now(BARRED, itsOwn));

    assertThat(awaitState(BARRED, itsOwn, Task.State.DEAD).getLastError())
        .contains("--webhook-allow " + otherPort.address());
    assertThat(otherPort.requests("/")).isEmpty();
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aDeadLeadersRequestIsRepeatedWithTheSameId() throws Exception {
    Request second = endpoint.request("/" + STRANDED, 2);

    assertThat(second.id()).isEqualTo(endpoint.request("/" + STRANDED, 1).id());
    assertThat(second.field("data.redelivered")).isEqualTo("true");
    assertThat(second.isSignedWith(OLD)).isTrue();
  }

  private static QueueSettings.Builder settings(String path) {
    return settings(path, Duration.ofMinutes(5));
  }

  private static QueueSettings.Builder settings(String path, Duration timeout) {
    QueueSettings.Builder settings =
        QueueSettings.newBuilder().setMinBackoff(Times.toProto(Duration.ofMillis(10)));
    settings
        .getWebhookBuilder()
        .setUrl(endpoint.url(path))
        .addSecrets(OLD)
        .setTimeout(Times.toProto(timeout));
    return settings;
  }

  private static void set(String name, QueueSettings.Builder settings) {
    set(api, name, settings);
  }

  private static void set(Api node, String name, QueueSettings.Builder settings) {
    UpdateQueueRequest.Builder update = UpdateQueueRequest.newBuilder().setQueue(name);
    UpdateQueueResponse answer = node.admin().updateQueue(update.setSettings(settings).build());
    assertThat(answer.toString()).doesNotContain(HIDDEN);
  }

  private Task awaitState(String name, String id, Task.State state) {
    return await(id + " to be " + state)
        .until(() -> onceAvailable(() -> api.get(name, id)), task -> task.getState() == state);
  }
}
