package io.tickwell.it.command;

import static io.tickwell.it.fixture.Refusals.assertOneLine;
import static io.tickwell.it.fixture.Requests.later;
import static io.tickwell.it.fixture.Requests.newQueue;
import static io.tickwell.it.process.Command.tickwell;
import static io.tickwell.it.process.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.net.InetAddresses;
import io.tickwell.bench.cluster.PortBlock;
import io.tickwell.it.fixture.Api;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.it.process.Command;
import io.tickwell.it.process.Finished;
import io.tickwell.it.process.Running;
import io.tickwell.v1.Task;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Starting a node, and the ways in which that goes wrong. */
class ServeIT {
  @TempDir private Path data;
  @AutoClose private PortBlock ports;

  @BeforeEach
  void reservePorts() throws IOException {
    ports = PortBlock.reserve();
  }

  @Test
  void keepsItsTasksAcrossARestartAndRefusesToBecomeAnotherNode() throws IOException {
    Task task;
    try (Running node = startReady(serve());
        Api api = new Api(ports.address())) {
      task = api.add(later("orders", "order-1")).getTask();
      Finished stopped = node.stop();
      assertThat(stopped.output() + stopped.err()).doesNotContain("Exception", "ERROR");
    }

    assertOneLine(1, serve().and("--node-id", "n2")).contains(data.toString(), "n1", "n2");
    try (PortBlock second = PortBlock.reserve()) {
      String peers = "n1=%s,n2=%s".formatted(ports.address(), second.address());
      assertOneLine(1, serve().and("--node-id", "n1", "--peers", peers)).contains("--peers");
    }

    Map<String, String> variables =
        Map.of("TICKWELL_DATA", data.toString(), "TICKWELL_LISTEN", ports.address());
    try (Running node = startReady(tickwell("serve").with(variables));
        Api api = new Api(ports.address())) {
      assertThat(api.get("orders", "order-1")).as(node.err()).isEqualTo(task);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aBusyPortGetsOneLine(int offset) throws IOException {
    try (ServerSocket busy =
        new ServerSocket(ports.port() + offset, 1, InetAddresses.forString(PortBlock.HOST))) {
      assertOneLine(1, serve()).contains(":" + busy.getLocalPort(), "in use");
    }
  }

  @Test
  void aDirectoryThatAnotherNodeIsUsingGetsOneLine() {
    TestCluster running = TestCluster.sharedSingle();
    Path locked = running.data("n1");

    assertOneLine(1, serve(locked)).contains(locked.toString(), "another");

    assertThat(running.api().add(later(newQueue(), "still-works")).hasTask()).isTrue();
  }

  @Test
  void aDirectoryOfOtherFilesGetsOneLineAndIsLeftAlone() throws IOException {
    Path notes = Files.writeString(data.resolve("notes.txt"), "mine");

    assertOneLine(1, serve()).contains(data.toString());

    assertThat(MoreFiles.listFiles(data)).containsExactly(notes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"n1", "n1=127.0.0.1", "n2=%s", "n1=%1$s,n1=%1$s", "n1=%1$s,n2=%1$s"})
  void wrongPeersGetOneLineAndLeaveNoData(String peers) {
    Command serve = serve().and("--node-id", "n1", "--peers", peers.formatted(ports.address()));

    assertOneLine(2, serve).contains("--peers");

    assertThat(data).isEmptyDirectory();
  }

  private Command serve() {
    return serve(data);
  }

  private Command serve(Path directory) {
    return tickwell("serve", "--data", directory.toString(), "--listen", ports.address());
  }

  private Running startReady(Command serve) {
    Running node = serve.start();
    try {
      await("the node to say that it is ready")
          .until(() -> node.out().contains("ready") || !node.handle().isAlive());
      assertThat(node.out()).as(node.err()).contains(ports.address());
      return node;
    } catch (AssertionError | RuntimeException e) {
      node.close();
      throw e;
    }
  }
}
