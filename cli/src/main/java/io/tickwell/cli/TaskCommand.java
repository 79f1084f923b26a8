package io.tickwell.cli;

import static com.google.common.base.Preconditions.checkArgument;

import io.grpc.Status;
import io.tickwell.cli.text.Answers;
import io.tickwell.cli.text.Escapes;
import io.tickwell.cli.text.Instants;
import io.tickwell.cli.text.TaskAnswers;
import io.tickwell.cli.text.Waits;
import io.tickwell.client.Due;
import io.tickwell.client.QueueInfo;
import io.tickwell.client.TaskInfo;
import io.tickwell.client.TaskQueue;
import io.tickwell.client.Tickwell;
import io.tickwell.client.TickwellException;
import io.tickwell.v1.CancelTaskRequest;
import io.tickwell.v1.CancelTaskResponse;
import io.tickwell.v1.GetQueueResponse;
import io.tickwell.v1.GetTaskRequest;
import io.tickwell.v1.GetTaskResponse;
import io.tickwell.v1.RescheduleTaskResponse;
import io.tickwell.v1.RetryDeadTasksResponse;
import io.tickwell.v1.RetryTaskResponse;
import io.tickwell.v1.Task;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "task",
    description = "Add, read and change tasks.",
    subcommands = {
      TaskAddCommand.class,
      TaskCommand.Get.class,
      TaskCommand.Cancel.class,
      TaskCommand.Reschedule.class,
      TaskListCommand.class,
      TaskCommand.Retry.class
    })
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class TaskCommand {
  private static final String IF_GENERATION = "Fail unless the task has this generation.";

  /** Acts on each of several tasks, and fails in the end if any of them did. */
  abstract static class ForEachId extends ClientCommand {
    @Parameters(index = "0", paramLabel = "QUEUE", description = "The tasks' queue.")
    String queue;

    abstract boolean run(Tickwell tickwell, String id) throws IOException;

    final boolean runEach(Tickwell tickwell, List<String> ids) throws IOException {
      boolean allWell = true;
      for (String id : ids) {
        try {
          allWell &= run(tickwell, id);
        } catch (TickwellException e) {
          output.complain(refusal(id, e));
          allWell = false;
        }
      }
      return allWell;
    }

    /** Throws a failure that the next task would meet too. */
    private String refusal(String id, TickwellException failure) {
      if (failure.code() == Status.Code.NOT_FOUND) {
        return "NOT_FOUND: queue " + queue + " has no task " + Escapes.quoted(id);
      } else if (failure.code() == Status.Code.FAILED_PRECONDITION) {
        return "FAILED_PRECONDITION: " + Escapes.quoted(id) + ": " + failure.getMessage();
      }
      throw failure;
    }
  }

  /** A command that needs at least one id. */
  abstract static class WithIds extends ForEachId {
    @Parameters(index = "1..*", arity = "1..*", paramLabel = "ID", description = "The tasks' ids.")
    private List<String> ids;

    @Override
    boolean run(Tickwell tickwell) throws IOException {
      return runEach(tickwell, ids);
    }
  }

  @Command(name = "get", description = "Show tasks, and what they wait for.")
  static final class Get extends WithIds {
    @Override
    boolean run(Tickwell tickwell, String id) throws IOException {
      GetTaskResponse response =
          tickwell.getTask(GetTaskRequest.newBuilder().setQueue(queue).setId(id).build());
      Instant now = Instant.now();
      Task task = response.getTask();
      GetQueueResponse itsQueue =
          output.isJson() || !Waits.waits(task)
              ? GetQueueResponse.getDefaultInstance()
              : tickwell
                  .queue(queue)
                  .info()
                  .map(QueueInfo::proto)
                  .orElse(GetQueueResponse.getDefaultInstance());
      output.print(response, TaskAnswers.task(task, itsQueue, now));
      return true;
    }
  }

  @Command(
      name = "cancel",
      description = "Cancel tasks. The exit status is 0 only if each is now cancelled.")
  static final class Cancel extends WithIds {
    @Option(names = "--dead", description = "Cancel a dead task too. Otherwise it stays.")
    private boolean dead;

    @Option(names = "--if-generation", paramLabel = "N", description = IF_GENERATION)
    private @Nullable Long generation;

    @Override
    boolean run(Tickwell tickwell, String id) throws IOException {
      CancelTaskRequest.Builder request =
          CancelTaskRequest.newBuilder().setQueue(queue).setId(id).setIncludeDead(dead);
      if (generation != null) {
        request.setIfGeneration(generation);
      }
      CancelTaskResponse response = tickwell.cancelTask(request.build());
      output.print(response, TaskAnswers.cancelled(id, response));
      return switch (response.getOutcome()) {
        case CANCELLED -> true;
        case ALREADY_FINISHED -> response.getTask().getState() == Task.State.CANCELLED;
        // A task that died with its worker may have run, but is gone as was asked.
        case ALREADY_FIRING -> dead && response.getTask().getState() == Task.State.CANCELLED;
        default -> false;
      };
    }
  }

  @Command(
      name = "reschedule",
      description = "Move tasks that have not run earlier or later. Give one of --in and --at.")
  static final class Reschedule extends WithIds {
    @Option(names = "--in", paramLabel = "DURATION", description = ScheduleOptions.IN)
    private @Nullable Duration delay;

    @Option(names = "--at", paramLabel = "TIME", description = ScheduleOptions.AT)
    private @Nullable String time;

    @Option(
        names = "--zone",
        paramLabel = "ZONE",
        description = "The zone of --at, such as Europe/Paris. Default: this machine's.")
    private @Nullable String zone;

    @Option(names = "--if-generation", paramLabel = "N", description = IF_GENERATION)
    private @Nullable Long generation;

    /** Read once, so that --at means the same for each task. */
    private final ZonedDateTime start = ZonedDateTime.now(ZoneId.systemDefault());

    @Override
    boolean run(Tickwell tickwell, String id) throws IOException {
      TaskQueue tasks = tickwell.queue(queue);
      TaskInfo task =
          generation == null
              ? tasks.reschedule(id, due())
              : tasks.reschedule(id, due(), generation);
      output.print(
          RescheduleTaskResponse.newBuilder().setTask(task.proto()).build(),
          TaskAnswers.due("RESCHEDULED", task.proto(), Instant.now()));
      return true;
    }

    private Due due() {
      if (time != null && delay == null) {
        return Due.at(Instants.parse(time, Instants.inZone(zone, start)));
      } else if (delay != null && time == null) {
        checkArgument(zone == null, "--zone needs --at");
        return Due.in(delay);
      }
      throw new IllegalArgumentException("give one of --in and --at");
    }
  }

  @Command(
      name = "retry",
      description = "Fire dead tasks again, with all their attempts. Give ids or --all.")
  static final class Retry extends ForEachId {
    @Parameters(index = "1..*", arity = "0..*", paramLabel = "ID", description = "The tasks' ids.")
    private List<String> ids = new ArrayList<>();

    @Option(names = "--all", description = "Retry every dead task of the queue.")
    private boolean all;

    @Option(names = "--if-generation", paramLabel = "N", description = IF_GENERATION)
    private @Nullable Long generation;

    @Override
    boolean run(Tickwell tickwell) throws IOException {
      checkArgument(all == ids.isEmpty(), "give ids or --all");
      if (!all) {
        return runEach(tickwell, ids);
      }
      checkArgument(generation == null, "--if-generation needs an id");
      long retried = tickwell.queue(queue).retryDead();
      output.print(
          RetryDeadTasksResponse.newBuilder().setRetried(retried).build(),
          "RETRIED " + Answers.count(retried, "dead task"));
      return true;
    }

    @Override
    boolean run(Tickwell tickwell, String id) throws IOException {
      TaskQueue tasks = tickwell.queue(queue);
      TaskInfo task = generation == null ? tasks.retry(id) : tasks.retry(id, generation);
      output.print(
          RetryTaskResponse.newBuilder().setTask(task.proto()).build(),
          "RETRIED " + Escapes.word(id));
      return true;
    }
  }
}
