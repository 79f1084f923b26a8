package io.tickwell.cli;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;

import io.tickwell.bench.cluster.PortBlock;
import io.tickwell.server.Node;
import io.tickwell.server.NodeConfig;
import io.tickwell.server.StartupException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.ExitCode;

/**
 * Runs three nodes and the client commands in one JVM, so that {@code bin/tickwell-archive} can see
 * which classes they load. Its one argument is a directory for the nodes' data.
 */
final class Rehearsal {
  private static final int PATIENCE_SECONDS = 120;

  private static final List<String> COMMANDS =
      List.of(
          "serve --help",
          "cluster status",
          "task add q --id a --in 1h --text a --header a=b --request-id a",
          "task add q --id a --at now --if-exists replace --json",
          "task add q --id b --in 50ms",
          "task add q --id c --in 1h",
          "task get q a b c",
          "task reschedule q c --in 2h",
          "task list q",
          "task cancel q c",
          "work q --ack --count 2",
          "queue set q --max-attempts 5",
          "queue list",
          "queue get q");

  private Rehearsal() {}

  public static void main(String[] arguments) {
    CompletableFuture.delayedExecutor(PATIENCE_SECONDS, SECONDS)
        .execute(() -> Shutdown.exit(ExitCode.SOFTWARE));
    try {
      play(Path.of(arguments[0]));
      Shutdown.exit(ExitCode.OK);
    } catch (IOException | StartupException | RuntimeException e) {
      Failures.report(e, Main.commandLine(Map.of()));
      Shutdown.exit(ExitCode.SOFTWARE);
    }
  }

  private static void play(Path directory) throws IOException, StartupException {
    List<PortBlock> ports = List.of(PortBlock.reserve(), PortBlock.reserve(), PortBlock.reserve());
    String peers = ports.stream().map(at -> id(at) + "=" + at.address()).collect(joining(","));
    List<Node> nodes = new ArrayList<>();
    for (PortBlock at : ports) {
      nodes.add(Node.start(NodeConfig.parse(directory.resolve(id(at)), id(at), null, null, peers)));
    }
    nodes.forEach(node -> node.ready().join());

    for (String command : COMMANDS) {
      int status =
          Main.commandLine(Map.of("TICKWELL_SERVER", ports.get(0).address()))
              .execute(command.split(" ", -1));
      checkState(status == ExitCode.OK, "'%s' failed", command);
    }
    // Through each node, so that one serves the call and the others forward it.
    for (PortBlock at : ports) {
      addOverHttp(at.httpAddress());
    }
    nodes.forEach(Node::close);
  }

  private static String id(PortBlock at) {
    return "n" + at.port();
  }

  private static void addOverHttp(String address) throws IOException {
    URI method = URI.create("http://" + address + "/tickwell.v1.TimerService/AddTask");
    HttpURLConnection call = (HttpURLConnection) method.toURL().openConnection(Proxy.NO_PROXY);
    call.setRequestProperty("Content-Type", "application/json");
    call.setDoOutput(true);
    call.getOutputStream()
        .write(
            "{\"queue\":\"q\",\"id\":\"d\",\"delay\":\"60s\",\"ifExists\":\"KEEP\"}"
                .getBytes(UTF_8));
    call.getInputStream().close();
  }
}
