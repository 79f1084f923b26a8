package io.tickwell.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.tickwell.bench.cluster.PortBlock;
import io.tickwell.protocol.Limits;
import io.tickwell.protocol.Times;
import io.tickwell.v1.AddTaskRequest;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class MainTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  @TempDir private Path directory;

  /** Should a check fail to stop a command, it must not find a developer's own node. */
  @AutoClose private final PortBlock nobody = PortBlock.reserve();

  MainTest() throws IOException {}

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          task                                      | the commands are add, get, cancel
          srve                                      | did you mean serve?
          task add                                  | QUEUE
          task add q                                | one of --in, --at, --every and --cron
          task add q --in 1s --at now               | one of --in, --at
          task add q --in 30                        | is not a duration
          task add q --at 9:00 --zone Mars          | is not a time zone
          task add q --in 1s --text a --file b      | not both
          task add q --in 1s --if-exists maybe      | --if-exists
          task add q --in 1s --request-id r         | needs --id
          task get q \uFFFD                         | not valid UTF-8
          task get q                                | ID
          task add q --every 1s --cron @daily       | one of --in, --at
          task add q --in 1s --missed all           | need --every or --cron
          task add q --every 1s --zone UTC          | --zone needs
          task add q --every 1s --end never         | --end: 'never' is not a time
          task add q --every 1ms                    | at least 10 ms
          task reschedule q a                       | one of --in and --at
          task list q --limit 0                     | --limit
          task list q --state lost                  | --state
          task retry q                              | give ids or --all
          task retry q a --all                      | give ids or --all
          task retry q --all --if-generation 1      | needs an id
          queue set q                               | give a setting
          queue set q --max-in-flight -1            | max_in_flight must not be negative
          queue set q --rate 1 --reset rate         | not both
          queue set q --reset speed                 | --reset takes retention, max-attempts
          queue set q --no-webhook --webhook u      | both removed and set
          queue set q --webhook-secret-env UNSET_   | holds no secret
          work q                                    | one of --ack and --exec
          work q --ack --exec true                  | one of --ack and --exec
          work q --ack --count 0                    | --count
          work q --ack --count 2 --concurrency 2    | --concurrency
          bench fastest                             | add-bulk, add-1
          bench --payload 1                         | --payload must be from 12
          serve --peers nonsense                    | --peers
          """)
  void wrongUsageGetsOneLineAndStatus2(String arguments, String cause) {
    assertThat(run(arguments.split(" "))).isEqualTo(2);
    assertThat(err.toString()).startsWith("tickwell: ").contains(cause).hasLineCount(1);
    assertThat(out.toString()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "queue set q whsec_c2VjcmV0+/c2VjcmV0",
        "queue set q --rate whsec_c2VjcmV0",
        "queue set q --webhook-secret-file whsec_c2VjcmV0",
        "queue set q --webhook-secret-env c2VjcmV0",
        "queue set q --webhook-secert c2VjcmV0",
        "queue set q --secret=c2VjcmV0==",
        "queue set q --webhook-secret c2VjcmV0A c2VjcmV0B",
        "queue set q --webhook --webhook-secret=c2VjcmV0",
        "queue ste q --webhook-secret c2VjcmV0"
      })
  void noErrorEchoesASecret(String arguments) {
    assertThat(run(arguments.split(" "))).isNotZero();
    assertThat(err.toString()).hasLineCount(1).doesNotContain("c2VjcmV0");
  }

  @Test
  void aCronsTimesAreInItsZoneWhichIsUtcByDefault() throws IOException {
    CommandSpec add = parse(Map.of(), "task", "add", "q", "--cron=@daily", "--start=2030-01-31");

    AddTaskRequest request =
        ((TaskAddCommand) add.userObject()).request(ZonedDateTime.parse("2030-01-01T00:00+09:00"));

    assertThat(request.getCron().getZone()).isEmpty();
    assertThat(Times.instant(request.getStartTime())).isEqualTo("2030-01-31T00:00:00Z");
  }

  @Test
  void anErrorCannotBreakItsLine() {
    run("task", "add", "q", "--in", "1\n\u001b[2J");

    assertThat(err.toString()).contains("1\\n\\u001b[2J").hasLineCount(1);
  }

  @Test
  void aMissingFileIsAFailure() {
    Path missing = directory.resolve("missing");

    assertThat(run("task", "add", "q", "--in=1s", "--file=" + missing)).isEqualTo(1);
    assertThat(err.toString().strip())
        .isEqualTo("tickwell: " + missing + ": no such file or directory");
  }

  @Test
  void anOversizedFileIsRefusedAndNotCut() throws IOException {
    Path file = Files.write(directory.resolve("big"), new byte[Limits.PAYLOAD_BYTES + 1]);

    assertThat(run("task", "add", "q", "--in=1s", "--file=" + file)).isEqualTo(2);
    assertThat(err.toString()).contains("256 KiB");
  }

  @Test
  void argumentsReachTheRequestAsTyped() throws IOException {
    String text = "@" + Files.writeString(directory.resolve("private"), "contents");
    CommandSpec add =
        parse(
            Map.of(),
            "task",
            "add",
            "q",
            "--id",
            "${env:HOME}",
            "--text",
            text,
            "--header",
            "k=a=b,c",
            "--at",
            "2030-01-31 09:00",
            "--zone",
            "Asia/Tokyo",
            "--if-exists",
            "keep");

    assertThat(
            ((TaskAddCommand) add.userObject()).request(ZonedDateTime.parse("2030-01-01T00:00Z")))
        .isEqualTo(
            AddTaskRequest.newBuilder()
                .setQueue("q")
                .setId("${env:HOME}")
                .setText(text)
                .putHeaders("k", "a=b,c")
                .setDueTime(Times.timestamp(Instant.parse("2030-01-31T00:00:00Z")))
                .setIfExists(AddTaskRequest.IfExists.KEEP)
                .build());
  }

  @Test
  void serveTakesVariablesUnlessAFlagIsGiven() {
    CommandSpec serve =
        parse(
            Map.of("TICKWELL_NODE_ID", "n2", "TICKWELL_LISTEN", "a:1", "TICKWELL_DATA", ""),
            "serve",
            "--listen=b:2");

    assertThat(value(serve, "--node-id")).isEqualTo("n2");
    assertThat(value(serve, "--listen")).isEqualTo("b:2");
    assertThat(value(serve, "--data")).isEqualTo(Path.of("tickwell-data"));
  }

  @Test
  void aClientCommandTakesOnlyItsServerFromAVariable() {
    CommandSpec add =
        parse(Map.of("TICKWELL_SERVER", "a:1", "TICKWELL_ID", "x"), "task", "add", "q");

    assertThat(value(add, "--server")).isEqualTo("a:1");
    assertThat(value(add, "--id")).isNull();
  }

  @Test
  void everyCommandHasHelp() {
    assertThat(run("task", "add", "--help")).isZero();
    assertThat(out.toString()).startsWith("Usage: tickwell task add").contains("--in", "--server");
  }

  private int run(String... arguments) {
    return Main.commandLine(
            Map.of("TICKWELL_SERVER", nobody.address(), "TICKWELL_DATA", directory.toString()))
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err))
        .execute(arguments);
  }

  private static CommandSpec parse(Map<String, String> environment, String... arguments) {
    List<CommandLine> commands =
        Main.commandLine(environment).parseArgs(arguments).asCommandLineList();
    return Iterables.getLast(commands).getCommandSpec();
  }

  private static Object value(CommandSpec command, String option) {
    return command.findOption(option).getValue();
  }
}
