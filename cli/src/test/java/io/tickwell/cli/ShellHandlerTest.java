package io.tickwell.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tickwell.client.Firing;
import io.tickwell.client.GiveUpException;
import io.tickwell.protocol.Limits;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShellHandlerTest {
  @TempDir private Path directory;

  @Test
  void theShellNeverParsesATasksText() throws Exception {
    String text = "$(touch made) `touch made`; '\" *\n";

    handle(
        "cat >input; printf %s \"$TICKWELL_TASK_ID\" >id; echo \"$TICKWELL_HEADERS\" >headers",
        text, text);

    assertThat(directory.resolve("input")).content().isEqualTo(text);
    assertThat(directory.resolve("id")).content().isEqualTo(text);
    assertThat(directory.resolve("headers")).content().isEqualTo("{\"k\":\"v\"}\n");
    assertThat(directory.resolve("made")).doesNotExist();
  }

  @Test
  void aCommandNeedNotReadItsPayload() throws Exception {
    handle("touch ran", "a", "x".repeat(Limits.PAYLOAD_BYTES));

    assertThat(directory.resolve("ran")).exists();
  }

  @Test
  void anyStatusButZeroFails() {
    assertThatThrownBy(() -> handle("exit 3", "a", ""))
        .isNotInstanceOf(GiveUpException.class)
        .hasMessageContaining("status 3");
    assertThatThrownBy(() -> handle("exit 65", "a", "")).isInstanceOf(GiveUpException.class);
  }

  @Test
  void anIdThatNoVariableCanHoldFails() {
    assertThatThrownBy(() -> handle("true", "a\0b", "")).hasMessageContaining("NUL");
  }

  @Test
  void anInterruptKillsTheCommandAndItsChildren() throws Exception {
    FutureTask<Void> run =
        new FutureTask<>(
            () -> {
              handle(
                  "(sleep 600; true) & echo $$ >tmp; mv tmp pid; wait",
                  "a",
                  "x".repeat(Limits.PAYLOAD_BYTES));
              return null;
            });
    Thread thread = new Thread(run);
    thread.start();
    Path pid = directory.resolve("pid");
    await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(pid));
    ProcessHandle shell =
        ProcessHandle.of(Long.parseLong(Files.readString(pid).strip())).orElseThrow();
    await().atMost(Duration.ofMinutes(1)).until(() -> shell.descendants().count() == 2);
    List<ProcessHandle> all = Stream.concat(Stream.of(shell), shell.descendants()).toList();

    thread.interrupt();

    assertThatThrownBy(run::get).hasMessageContaining("killed");
    // An orphan may linger unreaped, but it then has no program.
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> all.stream().allMatch(process -> process.info().command().isEmpty()));
  }

  private void handle(String script, String id, String text) throws Exception {
    new ShellHandler("cd '" + directory + "' || exit; " + script, true)
        .handle(
            new Firing(
                io.tickwell.v1.Firing.newBuilder()
                    .setId(id)
                    .setText(text)
                    .putHeaders("k", "v")
                    .build()));
  }
}
