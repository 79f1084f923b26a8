package io.tickwell.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.protobuf.ByteString;
import io.tickwell.cli.text.Answers;
import io.tickwell.cli.text.Instants;
import io.tickwell.client.Tickwell;
import io.tickwell.protocol.Limits;
import io.tickwell.protocol.Times;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.AddTaskResponse;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "add", description = "Schedule a task. Give one of --in and --at.")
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

  @Option(
      names = "--in",
      paramLabel = "DURATION",
      description = "Fire after this long: 500ms, 30m, 1h30m, 2d.")
  private @Nullable Duration delay;

  @Option(
      names = "--at",
      paramLabel = "TIME",
      description =
          "Fire at this time: 2030-01-31T09:00:00Z, '2030-01-31 09:00', 17:30, 'tomorrow 9:00'.")
  private @Nullable String time;

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      description = "The zone of --at, such as Europe/Paris. Default: this machine's.")
  private @Nullable String zone;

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
    output.print(response, Answers.added(response, Instant.now()));
    return true;
  }

  AddTaskRequest request(ZonedDateTime now) throws IOException {
    checkArgument((delay == null) != (time == null), "give one of --in and --at");
    checkArgument(zone == null || time != null, "--zone needs --at");
    checkArgument(text == null || file == null, "give --text or --file, not both");
    checkArgument(requestId.isEmpty() || id != null, "--request-id needs --id");
    AddTaskRequest.Builder request =
        AddTaskRequest.newBuilder()
            .setQueue(queue)
            .setId(id == null ? UUID.randomUUID().toString() : id)
            .putAllHeaders(headers)
            .setIfExists(AddTaskRequest.IfExists.valueOf(ifExists.name()))
            .setRequestId(requestId);
    if (delay != null) {
      request.setDelay(Times.toProto(delay));
    }
    if (time != null) {
      request.setDueTime(Times.timestamp(Instants.parse(time, inZone(now))));
    }
    if (text != null) {
      request.setText(text);
    }
    if (file != null) {
      request.setData(read(file));
    }
    return request.build();
  }

  private ZonedDateTime inZone(ZonedDateTime now) {
    try {
      return zone == null ? now : now.withZoneSameInstant(ZoneId.of(zone));
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "--zone '" + zone + "' is not a time zone, such as Europe/Paris or UTC", e);
    }
  }

  private static ByteString read(Path file) throws IOException {
    checkArgument(!Files.isDirectory(file), "--file %s is a directory", file);
    try (InputStream input = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
      byte[] bytes = input.readNBytes(Limits.PAYLOAD_BYTES + 1);
      checkArgument(
          bytes.length <= Limits.PAYLOAD_BYTES,
          "--file %s is over the payload limit of %s KiB",
          file,
          Limits.PAYLOAD_BYTES / 1024);
      return ByteString.copyFrom(bytes);
    }
  }
}
