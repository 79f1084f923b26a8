package io.tickwell.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import io.tickwell.cli.text.Columns;
import io.tickwell.cli.text.TaskAnswers;
import io.tickwell.client.Page;
import io.tickwell.client.TaskInfo;
import io.tickwell.client.TaskQuery;
import io.tickwell.client.TaskQueue;
import io.tickwell.client.TaskState;
import io.tickwell.client.Tickwell;
import io.tickwell.v1.ListTasksResponse;
import io.tickwell.v1.Task;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "list", description = "List a queue's tasks by due time.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class TaskListCommand extends ClientCommand {
  private static final int PAGE_SIZE = 1000;

  @Parameters(paramLabel = "QUEUE", description = "The queue's name.")
  private String queue;

  @Option(
      names = "--state",
      paramLabel = "STATE",
      description =
          "One of scheduled, firing, done, cancelled, dead and expired. Default: the first two.")
  private @Nullable TaskState state;

  @Option(names = "--limit", paramLabel = "N", description = "Stop after N tasks. Default: all.")
  private long limit = Long.MAX_VALUE;

  @Override
  boolean run(Tickwell tickwell) throws IOException {
    checkArgument(limit > 0, "--limit must be above zero");
    TaskQueue tasks = tickwell.queue(queue);
    TaskQuery query = state == null ? TaskQuery.unfinished() : TaskQuery.inState(state);
    Columns table = TaskAnswers.table();
    long left = limit;
    Page<TaskInfo> page;
    do {
      page = tasks.listPage(query.pageSize((int) Math.min(left, PAGE_SIZE)));
      if (!page.items().isEmpty() || page.isLast()) {
        print(page, table);
      }
      left -= page.items().size();
      query = query.pageToken(page.nextToken());
    } while (!page.isLast() && left > 0);
    return true;
  }

  private void print(Page<TaskInfo> page, Columns table) throws IOException {
    List<Task> tasks = Lists.transform(page.items(), TaskInfo::proto);
    Instant now = Instant.now();
    tasks.forEach(task -> TaskAnswers.addRow(table, task, now));
    output.print(
        ListTasksResponse.newBuilder()
            .addAllTasks(tasks)
            .setNextPageToken(page.nextToken())
            .build(),
        table.drain());
  }
}
