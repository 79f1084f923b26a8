package io.tickwell.cli;

import io.tickwell.client.Tickwell;
import java.util.concurrent.Callable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

/** A command that talks to a cluster. */
abstract class ClientCommand implements Callable<Integer> {
  @Mixin private Connection connection = new Connection();
  @Mixin Output output = new Output();

  /** Returns whether all went well. If not, it has said why. */
  abstract boolean run(Tickwell tickwell) throws Exception;

  @Override
  public final Integer call() throws Exception {
    try (Tickwell tickwell = connection.open()) {
      return run(tickwell) ? ExitCode.OK : ExitCode.SOFTWARE;
    }
  }
}
