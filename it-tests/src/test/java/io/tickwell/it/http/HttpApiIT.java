package io.tickwell.it.http;

import static io.tickwell.it.fixture.Refusals.assertRefused;
import static io.tickwell.it.fixture.Requests.newQueue;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Status;
import io.tickwell.it.fixture.Http;
import io.tickwell.it.fixture.Json;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.v1.Task;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.assertj.core.api.AbstractStringAssert;
import org.junit.jupiter.api.Test;

/** The API as JSON over HTTP, through a node that has to forward each call. */
class HttpApiIT {
  private static final String ID = "order-1";
  private static final String ADD = "TimerService/AddTask";
  private static final String ADD_PATH = "/tickwell.v1." + ADD;

  private final String queue = newQueue();
  private final TestCluster cluster = TestCluster.shared();
  private final Http http = new Http(cluster.http(cluster.followerOf(queue, ID)));

  @Test
  void addsGetsAndCancels() {
    Json added = ok(ADD, task("'due_time': '2100-01-01T01:00:00+01:00', 'text': 'héllo 😀'"));

    assertThat(added.text("outcome")).isEqualTo("CREATED");
    assertThat(added.text("task.state")).isEqualTo("SCHEDULED");
    assertThat(added.text("task.dueTime")).isEqualTo("2100-01-01T00:00:00Z");
    assertThat(added.text("task.text")).isEqualTo("héllo 😀");
    assertThat(cluster.api().get(queue, ID).getText()).isEqualTo("héllo 😀");
    assertThat(ok("TimerService/GetTask", task()).find("task")).isEqualTo(added.find("task"));
    assertThat(ok(ADD, task("'delay': '1s', 'ifExists': 'KEEP'")).text("outcome"))
        .isEqualTo("KEPT");
    assertThat(ok("TimerService/CancelTask", task()).text("outcome")).isEqualTo("CANCELLED");
  }

  @Test
  void pullsExtendsFailsAndAcks() {
    ok(ADD, task("'delay': '0.2s', 'data': 'AP8='"));
    String pull = json("{'queue': '%s', 'wait': '60s', 'hold': '3600s'}", queue);

    Json first = ok("TimerService/Pull", pull);
    assertThat(first.text("firings.0.data")).isEqualTo("AP8=");
    String token = first.text("firings.0.token");
    ok("TimerService/Extend", json("{'tokens': ['%s'], 'hold': '3600s'}", token));
    ok("TimerService/Fail", json("{'tokens': ['%s'], 'retry_after': '0.01s'}", token));
    Json second = ok("TimerService/Pull", pull);
    String both = json("{'tokens': ['%s', '%s']}", token, second.text("firings.0.token"));

    assertThat(second.text("firings.0.attempt")).isEqualTo("2");
    assertThat(ok("TimerService/Ack", both).text("staleTokens")).isEqualTo(token);
    assertThat(cluster.api().get(queue, ID).getState()).isEqualTo(Task.State.DONE);
  }

  @Test
  void servesBatchesAndTheAdminService() {
    String twice = json("{'requests': [%1$s, %1$s]}", task("'delay': '3600s'"));
    String once = json("{'requests': [%s]}", task());

    Json added = ok("TimerService/BatchAddTasks", twice);

    assertThat(added.text("results.0.outcome")).isEqualTo("CREATED");
    assertThat(added.text("results.1.error.code")).isEqualTo("ALREADY_EXISTS");
    assertThat(ok("AdminService/GetQueue", json("{'queue': '%s'}", queue)).text("scheduled"))
        .isEqualTo("1");
    assertThat(ok("AdminService/GetCluster", "{}").find("nodes").getAsJsonArray()).hasSize(3);
    assertThat(ok("TimerService/BatchGetTasks", once).text("results.0.task.id")).isEqualTo(ID);
    assertThat(ok("TimerService/BatchCancelTasks", once).text("results.0.outcome"))
        .isEqualTo("CANCELLED");
  }

  @Test
  void reportsRefusalsAsConnectErrors() {
    assertError(http.call("TimerService/GetTask", task()), 404, "not_found");
    assertInvalid(task("'delay': '-1s'")).contains("delay", "negative");
    String add = task("'delay': '3600s'");
    ok(ADD, add);
    assertError(http.call(ADD, add), 409, "already_exists");
    assertError(
            http.call("TimerService/CancelTask", task("'if_generation': 0")),
            400,
            "failed_precondition")
        .contains("generation");
  }

  @Test
  void refusesJsonThatIsNotTheRequest() {
    assertInvalid(task("'delay': '1s', 'payload': 'x'")).contains("payload");
    assertInvalid(task("'delay': '30m'")).contains("30m");
    assertInvalid(task("'delay': '1s', 'if_exists': 'MERGE'")).contains("MERGE");
    assertInvalid(task("'delay': '1s', 'text': 'a', 'data': 'AA=='")).contains("text", "data");
    for (String broken : List.of("{", "[]", "null", "[".repeat(100_000))) {
      assertInvalid(broken).hasSizeLessThan(1000);
    }

    assertRefused(Status.Code.NOT_FOUND, () -> cluster.api().queue(queue));
  }

  @Test
  void refusesIdsThatItCannotKeepExactly() {
    String add = json("{'queue': '%s', 'id': 'X', 'delay': '1s'}", queue);
    byte[] notUtf8 = add.replace("X", "é").getBytes(StandardCharsets.ISO_8859_1);

    assertError(http.post(ADD_PATH, "application/json", notUtf8), 400, "invalid_argument");
    assertInvalid(add.replace("X", "\\ud800"));
  }

  @Test
  void refusesOtherPathsMethodsAndContentTypes() {
    byte[] add = task("'delay': '3600s'").getBytes(UTF_8);

    assertThat(http.call("TimerService/Nothing", "{}").statusCode()).isEqualTo(404);
    assertThat(http.call("TimerService/Subscribe", "{}").statusCode()).isEqualTo(404);
    assertThat(http.get("/readyz/more").statusCode()).isEqualTo(404);
    assertThat(http.get(ADD_PATH).statusCode()).isEqualTo(405);
    assertThat(http.post(ADD_PATH, "text/plain", add).statusCode()).isEqualTo(415);
    assertRefused(Status.Code.NOT_FOUND, () -> cluster.api().queue(queue));
    assertThat(http.post(ADD_PATH, "application/json; charset=utf-8", add).statusCode())
        .isEqualTo(200);
  }

  @Test
  void answersProbes() {
    assertThat(http.get("/healthz").statusCode()).isEqualTo(200);
    assertThat(http.get("/readyz").statusCode()).isEqualTo(200);
  }

  private Json ok(String method, String body) {
    return assertJson(http.call(method, body), 200);
  }

  private AbstractStringAssert<?> assertInvalid(String add) {
    return assertError(http.call(ADD, add), 400, "invalid_argument");
  }

  private static AbstractStringAssert<?> assertError(
      HttpResponse<String> response, int status, String code) {
    Json error = assertJson(response, status);
    assertThat(error.text("code")).isEqualTo(code);
    return assertThat(error.text("message")).isNotBlank();
  }

  private static Json assertJson(HttpResponse<String> response, int status) {
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    assertThat(response.headers().firstValue("Content-Type").orElseThrow())
        .startsWith("application/json");
    return Json.parse(response.body());
  }

  private String task() {
    return json("{'queue': '%s', 'id': '%s'}", queue, ID);
  }

  private String task(String moreFields) {
    return json("{'queue': '%s', 'id': '%s', %s}", queue, ID, moreFields);
  }

  private static String json(String singleQuoted, Object... values) {
    return singleQuoted.formatted(values).replace('\'', '"');
  }
}
