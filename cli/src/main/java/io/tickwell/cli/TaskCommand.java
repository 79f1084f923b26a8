package io.tickwell.cli;

import io.grpc.Status;
import io.tickwell.cli.text.Answers;
import io.tickwell.cli.text.Escapes;
import io.tickwell.client.Tickwell;
import io.tickwell.client.TickwellException;
import io.tickwell.v1.CancelTaskRequest;
import io.tickwell.v1.CancelTaskResponse;
import io.tickwell.v1.GetTaskRequest;
import io.tickwell.v1.GetTaskResponse;
import io.tickwell.v1.Task;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "task",
    description = "Add, read and cancel tasks.",
    subcommands = {TaskAddCommand.class, TaskCommand.Get.class, TaskCommand.Cancel.class})
final class TaskCommand {
  /** Acts on each of several tasks, and fails in the end if any of them did. */
  @SuppressWarnings("NullAway.Init") // Picocli sets the fields.
  abstract static class ForEachId extends ClientCommand {
    @Parameters(index = "0", paramLabel = "QUEUE", description = "The tasks' queue.")
    String queue;

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "ID", description = "The tasks' ids.")
    private List<String> ids;

    abstract boolean run(Tickwell tickwell, String id) throws IOException;

    @Override
    final boolean run(Tickwell tickwell) throws IOException {
      boolean allWell = true;
      for (String id : ids) {
        allWell &= run(tickwell, id);
      }
      return allWell;
    }
  }

  @Command(name = "get", description = "Show tasks.")
  static final class Get extends ForEachId {
    @Override
    boolean run(Tickwell tickwell, String id) throws IOException {
      try {
        GetTaskResponse response =
            tickwell.getTask(GetTaskRequest.newBuilder().setQueue(queue).setId(id).build());
        output.print(response, Answers.task(response.getTask(), Instant.now()));
        return true;
      } catch (TickwellException e) {
        if (e.code() != Status.Code.NOT_FOUND) {
          throw e;
        }
        output.complain("NOT_FOUND: queue " + queue + " has no task " + Escapes.quoted(id));
        return false;
      }
    }
  }

  @Command(
      name = "cancel",
      description = "Cancel tasks. The exit status is 0 only if each is now cancelled.")
  static final class Cancel extends ForEachId {
    @Option(
        names = "--if-generation",
        paramLabel = "N",
        description = "Fail unless the task has this generation.")
    private @Nullable Long generation;

    @Override
    boolean run(Tickwell tickwell, String id) throws IOException {
      CancelTaskRequest.Builder request = CancelTaskRequest.newBuilder().setQueue(queue).setId(id);
      if (generation != null) {
        request.setIfGeneration(generation);
      }
      CancelTaskResponse response = tickwell.cancelTask(request.build());
      output.print(response, Answers.cancelled(id, response));
      return switch (response.getOutcome()) {
        case CANCELLED -> true;
        case ALREADY_FINISHED -> response.getTask().getState() == Task.State.CANCELLED;
        default -> false;
      };
    }
  }
}
