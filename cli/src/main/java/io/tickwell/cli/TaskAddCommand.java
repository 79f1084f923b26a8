package io.tickwell.cli;

import static com.google.common.base.Preconditions.checkArgument;

import io.tickwell.cli.text.TaskAnswers;
import io.tickwell.client.Tickwell;
import io.tickwell.protocol.Limits;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.AddTaskResponse;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "add", description = "Schedule a task. Give one of --in, --at, --every and --cron.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class TaskAddCommand extends ClientCommand {
  /** The API's enum has a further value that nobody may type. */
  enum IfExists {
    FAIL,
    KEEP,
    REPLACE,
    EXTEND
  }

  @Parameters(paramLabel = "QUEUE", description = "The queue, which exists from its first use.")
  private String queue;

  @Option(names = "--id", paramLabel = "ID", description = "The task's id. Default: a random one.")
  private @Nullable String id;

  @Mixin private ScheduleOptions schedule = new ScheduleOptions();

  @Option(names = "--text", paramLabel = "TEXT", description = "A text payload.")
  private @Nullable String text;

  @Option(
      names = "--file",
      paramLabel = "FILE",
      description = "A payload of bytes; - is standard input.")
  private @Nullable Path file;

  @Option(names = "--header", paramLabel = "NAME=VALUE", description = "A header. May be repeated.")
  private Map<String, String> headers = new LinkedHashMap<>();

  @Option(
      names = "--if-exists",
      paramLabel = "POLICY",
      description = "If the id is in use: fail (default), keep, replace or extend.")
  private IfExists ifExists = IfExists.FAIL;

  @Option(
      names = "--request-id",
      paramLabel = "ID",
      description =
          "For 10 minutes, a repeat with the same --id and --request-id gets the first answer.")
  private String requestId = "";

  @Override
  boolean run(Tickwell tickwell) throws IOException {
    AddTaskResponse response = tickwell.addTask(request(ZonedDateTime.now(ZoneId.systemDefault())));
    output.print(
        response, TaskAnswers.due(response.getOutcome().name(), response.getTask(), Instant.now()));
    return true;
  }

  AddTaskRequest request(ZonedDateTime now) throws IOException {
    checkArgument(text == null || file == null, "give --text or --file, not both");
    checkArgument(requestId.isEmpty() || id != null, "--request-id needs --id");
    AddTaskRequest.Builder request =
        AddTaskRequest.newBuilder()
            .setQueue(queue)
            .setId(id == null ? UUID.randomUUID().toString() : id)
            .putAllHeaders(headers)
            .setIfExists(AddTaskRequest.IfExists.valueOf(ifExists.name()))
            .setRequestId(requestId);
    schedule.applyTo(request, now);
    if (text != null) {
      request.setText(text);
    }
    if (file != null) {
      request.setData(InputFiles.read("--file", file, Limits.PAYLOAD_BYTES / 1024));
    }
    return request.build();
  }
}
