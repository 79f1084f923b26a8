package io.tickwell.cli;

import com.google.common.collect.Lists;
import io.tickwell.cli.text.Answers;
import io.tickwell.cli.text.Columns;
import io.tickwell.cli.text.QueueAnswers;
import io.tickwell.client.Page;
import io.tickwell.client.QueueInfo;
import io.tickwell.client.QueueSettings;
import io.tickwell.client.QueueStats;
import io.tickwell.client.TaskQueue;
import io.tickwell.client.Tickwell;
import io.tickwell.v1.DeleteQueueResponse;
import io.tickwell.v1.GetQueueRequest;
import io.tickwell.v1.GetQueueResponse;
import io.tickwell.v1.ListQueuesResponse;
import io.tickwell.v1.PurgeQueueResponse;
import io.tickwell.v1.UpdateQueueResponse;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "queue",
    description = "Inspect and control queues.",
    subcommands = {
      QueueCommand.ListAll.class,
      QueueCommand.Get.class,
      QueueCommand.Set.class,
      QueueCommand.Pause.class,
      QueueCommand.Resume.class,
      QueueCommand.Purge.class,
      QueueCommand.Delete.class
    })
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class QueueCommand {
  /** A command on one queue. */
  abstract static class OnQueue extends ClientCommand {
    @Parameters(paramLabel = "QUEUE", description = "The queue's name.")
    String queue;

    final UpdateQueueResponse updated(QueueSettings settings) {
      return UpdateQueueResponse.newBuilder().setQueue(queue).setSettings(settings.proto()).build();
    }
  }

  @Command(name = "list", description = "List the queues with their counts.")
  static final class ListAll extends ClientCommand {
    @Override
    boolean run(Tickwell tickwell) throws IOException {
      Columns table = QueueAnswers.table();
      String token = "";
      do {
        Page<QueueInfo> page = tickwell.queuesPage(token);
        token = page.nextToken();
        List<GetQueueResponse> queues = Lists.transform(page.items(), QueueInfo::proto);
        queues.forEach(queue -> QueueAnswers.addRow(table, queue));
        output.print(
            ListQueuesResponse.newBuilder().addAllQueues(queues).setNextPageToken(token).build(),
            table.drain());
      } while (!token.isEmpty());
      return true;
    }
  }

  @Command(name = "get", description = "Show a queue's counts and settings.")
  static final class Get extends OnQueue {
    @Override
    boolean run(Tickwell tickwell) throws IOException {
      GetQueueResponse response =
          tickwell.getQueue(GetQueueRequest.newBuilder().setQueue(queue).build());
      output.print(response, QueueAnswers.queue(response));
      return true;
    }
  }

  @Command(
      name = "set",
      description = "Change the settings that are given, and create the queue if need be.")
  static final class Set extends OnQueue {
    @Mixin private SettingOptions settings = new SettingOptions();

    @Override
    boolean run(Tickwell tickwell) throws IOException {
      UpdateQueueResponse response = updated(tickwell.queue(queue).update(settings.update()));
      output.print(response, QueueAnswers.updated(response));
      return true;
    }
  }

  @Command(name = "pause", description = "Hand nothing out until it is resumed. Adds go on.")
  static final class Pause extends OnQueue {
    @Override
    boolean run(Tickwell tickwell) throws IOException {
      output.print(updated(tickwell.queue(queue).pause()), "PAUSED " + queue);
      return true;
    }
  }

  @Command(name = "resume", description = "End a pause.")
  static final class Resume extends OnQueue {
    @Override
    boolean run(Tickwell tickwell) throws IOException {
      output.print(updated(tickwell.queue(queue).resume()), "RESUMED " + queue);
      return true;
    }
  }

  @Command(name = "purge", description = "Remove the scheduled, firing and dead tasks.")
  static final class Purge extends OnQueue {
    @Option(names = "--dead", description = "Remove only the dead tasks.")
    private boolean dead;

    @Mixin private Confirmation confirmation = new Confirmation();

    @Override
    boolean run(Tickwell tickwell) throws IOException {
      TaskQueue tasks = tickwell.queue(queue);
      confirmation.require(
          () -> "Remove %s from queue %s?".formatted(contents(tasks.stats(), dead), queue));
      long removed = dead ? tasks.purgeDead() : tasks.purge();
      output.print(
          PurgeQueueResponse.newBuilder().setRemoved(removed).build(),
          "PURGED %s: %s removed".formatted(queue, Answers.count(removed, noun(dead))));
      return true;
    }
  }

  @Command(name = "delete", description = "Remove a queue's tasks, finished ids and settings.")
  static final class Delete extends OnQueue {
    @Mixin private Confirmation confirmation = new Confirmation();

    @Override
    boolean run(Tickwell tickwell) throws IOException {
      TaskQueue tasks = tickwell.queue(queue);
      confirmation.require(
          () ->
              "Delete queue %s with its settings and %s?"
                  .formatted(queue, contents(tasks.stats(), false)));
      long removed = tasks.delete();
      output.print(
          DeleteQueueResponse.newBuilder().setRemoved(removed).build(),
          "DELETED %s: %s removed".formatted(queue, Answers.count(removed, "task")));
      return true;
    }
  }

  private static String contents(QueueStats stats, boolean deadOnly) {
    return Answers.count(
        stats.dead() + (deadOnly ? 0 : stats.scheduled() + stats.firing()), noun(deadOnly));
  }

  private static String noun(boolean deadOnly) {
    return deadOnly ? "dead task" : "task";
  }
}
