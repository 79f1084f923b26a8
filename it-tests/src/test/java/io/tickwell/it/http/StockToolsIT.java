package io.tickwell.it.http;

import static io.tickwell.it.fixture.Requests.newQueue;
import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.it.fixture.Json;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.it.process.Command;
import io.tickwell.it.process.Needs;
import io.tickwell.v1.Task;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

/** Programs that know nothing of Tickwell, pointed at a node that has to forward their calls. */
class StockToolsIT {
  private static final String ID = "order-1";

  private final String queue = newQueue();
  private final TestCluster cluster = TestCluster.shared();
  private final String follower = cluster.followerOf(queue, ID);

  @Test
  void grpcurlFindsTheServicesAndChecksHealth() {
    assertThat(grpcurl().and(cluster.address(follower), "list").output().lines())
        .contains("tickwell.v1.TimerService", "tickwell.v1.AdminService", "grpc.health.v1.Health");
    assertThat(
            grpcurl()
                .and(cluster.address(follower), "describe", "tickwell.v1.AddTaskRequest")
                .output())
        .contains("due_time", "if_exists");
    assertThat(byGrpcurl("grpc.health.v1.Health/Check", "{}").text("status")).isEqualTo("SERVING");
  }

  @Test
  void grpcurlAddsAndCancels() {
    assertAddsAndCancels(this::byGrpcurl);
  }

  @Test
  void curlAddsAndCancels() {
    assertAddsAndCancels(this::byCurl);
  }

  private void assertAddsAndCancels(BiFunction<String, String, Json> tool) {
    String task = "\"queue\": \"%s\", \"id\": \"%s\"".formatted(queue, ID);

    Json added =
        tool.apply("tickwell.v1.TimerService/AddTask", "{" + task + ", \"delay\": \"1800s\"}");
    assertThat(added.text("outcome")).isEqualTo("CREATED");
    assertThat(cluster.api().get(queue, ID).getState()).isEqualTo(Task.State.SCHEDULED);

    Json cancelled = tool.apply("tickwell.v1.TimerService/CancelTask", "{" + task + "}");
    assertThat(cancelled.text("outcome")).isEqualTo("CANCELLED");
    assertThat(cluster.api().get(queue, ID).getState()).isEqualTo(Task.State.CANCELLED);
  }

  private Json byGrpcurl(String method, String body) {
    return Json.parse(grpcurl().and("-d", body, cluster.address(follower), method).output());
  }

  private Json byCurl(String method, String body) {
    return Json.parse(
        Command.of(Needs.program("curl"), "--silent", "--show-error", "--noproxy", "*")
            .and("--header", "Content-Type: application/json", "--data", body)
            .and(cluster.http(follower) + "/" + method)
            .output());
  }

  private static Command grpcurl() {
    return Command.of(Needs.program("grpcurl"), "-plaintext");
  }
}
