package io.tickwell.cli;

import io.tickwell.client.ClientOptions;
import io.tickwell.client.Tickwell;
import java.time.Duration;
import picocli.CommandLine.Option;

/** How a client command reaches the cluster. */
final class Connection {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);

  @Option(
      names = "--server",
      paramLabel = "HOST:PORT[,...]",
      description = "Any of the cluster's nodes. Default: TICKWELL_SERVER, or 127.0.0.1:7700.")
  private String addresses = "127.0.0.1:7700";

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "How long one call may take, retries included. Default: 30s.")
  private Duration timeout = Duration.ofSeconds(30);

  Tickwell open() {
    return Tickwell.connect(
        addresses,
        ClientOptions.defaults().withDeadline(timeout).withConnectTimeout(CONNECT_TIMEOUT));
  }
}
