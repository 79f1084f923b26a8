package io.tickwell.it.command;

import static io.tickwell.it.process.Command.tickwell;
import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.it.process.Command;
import io.tickwell.it.process.Finished;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
  @Test
  void killsALeaderKeepsEveryPromiseAndCleansUp(@TempDir Path temporary) {
    Command demo =
        tickwell("demo").with(Map.of("TICKWELL_JAVA_OPTS", "-Djava.io.tmpdir=" + temporary));

    Finished run = demo.run();

    assertThat(run.output()).containsPattern("(?m)^0 lost, 0 doubled, 0 early");
    assertThat(run.out() + run.err()).contains("SIGKILL");
    assertThat(temporary).isEmptyDirectory();
    assertThat(
            ProcessHandle.allProcesses().flatMap(process -> process.info().commandLine().stream()))
        .noneMatch(line -> line.contains(temporary.toString()));
  }
}
