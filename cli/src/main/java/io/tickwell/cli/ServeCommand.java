package io.tickwell.cli;

import static java.util.Objects.requireNonNullElse;

import io.tickwell.cli.text.Escapes;
import io.tickwell.server.Node;
import io.tickwell.server.NodeConfig;
import io.tickwell.server.StartupException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "serve",
    description = "Run a node until SIGTERM or Ctrl-C.",
    footer = "%nEach flag has a variable, such as TICKWELL_NODE_ID for --node-id. The flag wins.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class ServeCommand implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The node's own directory. Default: ./tickwell-data.")
  private Path data = Path.of("tickwell-data");

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description =
          "gRPC listens on PORT, HTTP on PORT+1 and Raft on PORT+2. Default: this node's address"
              + " in --peers, or 127.0.0.1:7700.")
  private @Nullable String listen;

  @Option(
      names = "--advertise",
      paramLabel = "HOST:PORT",
      description = "Where others reach this node, if not at --listen.")
  private @Nullable String advertise;

  @Option(names = "--node-id", paramLabel = "ID", description = "This node's name. Default: n1.")
  private @Nullable String nodeId;

  @Option(
      names = "--peers",
      paramLabel = "ID=HOST:PORT,...",
      description =
          "Every node of the cluster with its gRPC port, the same on each node and at each start.")
  private @Nullable String peers;

  @Option(
      names = "--webhook-allow",
      paramLabel = "HOST:PORT|CIDR",
      split = ",",
      description =
          "Where webhooks may connect, the same on each node. Repeat it, or use commas. Default:"
              + " nowhere.")
  private List<String> webhookAllow = new ArrayList<>();

  @Override
  public Integer call() throws StartupException {
    NodeConfig config =
        NodeConfig.parse(data, nodeId, listen, advertise, peers).withWebhookAllow(webhookAllow);
    CompletableFuture<Void> signal = new CompletableFuture<>();
    Shutdown.onSignal(() -> signal.complete(null));
    Node node = Node.start(config);
    node.failure().thenAccept(this::halt);
    node.ready().thenRun(() -> announce(config)).thenRun(Heap::touchInBackground);
    signal.join();
    node.close();
    return ExitCode.OK;
  }

  private void announce(NodeConfig config) {
    String line =
        "Tickwell node %s is ready: gRPC on %s, HTTP on %s, data in %s"
            .formatted(config.nodeId(), config.listen(), config.http(), config.data());
    command.commandLine().getOut().println(Escapes.line(line));
  }

  /** A failed node's state cannot be trusted, so nothing more of it may run, not even a close. */
  private void halt(Throwable cause) {
    try {
      Failures.print(
          command.commandLine(),
          "the node has failed: " + requireNonNullElse(cause.getMessage(), cause));
    } finally {
      Runtime.getRuntime().halt(ExitCode.SOFTWARE);
    }
  }
}
