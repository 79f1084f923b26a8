package io.tickwell.cli;

import io.tickwell.cli.text.Answers;
import io.tickwell.client.Tickwell;
import io.tickwell.v1.GetClusterResponse;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
    name = "cluster",
    description = "Inspect the cluster.",
    subcommands = ClusterCommand.Show.class)
final class ClusterCommand {
  @Command(name = "status", description = "Show the nodes, the shards and their leaders.")
  static final class Show extends ClientCommand {
    @Override
    boolean run(Tickwell tickwell) throws IOException {
      GetClusterResponse response = tickwell.cluster();
      output.print(response, Answers.cluster(response));
      return true;
    }
  }
}
