package io.tickwell.cli;

import io.tickwell.cli.text.Answers;
import io.tickwell.client.Tickwell;
import io.tickwell.v1.GetQueueRequest;
import io.tickwell.v1.GetQueueResponse;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "queue", description = "Inspect queues.", subcommands = QueueCommand.Get.class)
final class QueueCommand {
  @Command(name = "get", description = "Show a queue's counts and settings.")
  @SuppressWarnings("NullAway.Init") // Picocli sets the fields.
  static final class Get extends ClientCommand {
    @Parameters(paramLabel = "QUEUE", description = "The queue's name.")
    private String queue;

    @Override
    boolean run(Tickwell tickwell) throws IOException {
      GetQueueResponse response =
          tickwell.getQueue(GetQueueRequest.newBuilder().setQueue(queue).build());
      output.print(response, Answers.queue(response));
      return true;
    }
  }
}
