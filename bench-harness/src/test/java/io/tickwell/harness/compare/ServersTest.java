package io.tickwell.harness.compare;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
@Timeout(30)
class ServersTest {
  @Test
  void noticesAServerThatEndedThoughNobodyReapedIt() throws Exception {
    Process parent = new ProcessBuilder("sh", "-c", "sleep 30 & echo $!; exec sleep 30").start();
    try {
      String pid = parent.inputReader().readLine();
      ProcessHandle server = ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
      awaitStatus(pid, "(sleep) S");
      awaitStatus(Long.toString(parent.pid()), "(sleep) S");
      Servers servers = new Servers();
      servers.watch(server);
      servers.checkRunning();

      server.destroyForcibly();
      awaitStatus(pid, "(sleep) Z");
      assertThatIllegalStateException()
          .isThrownBy(servers::checkRunning)
          .withMessageContaining("sleep 30");
    } finally {
      parent.destroyForcibly();
    }
  }

  private static void awaitStatus(String pid, String status) throws Exception {
    while (!Files.readString(Path.of("/proc", pid, "stat")).contains(status)) {
      Thread.sleep(1);
    }
  }
}
