package io.tickwell.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.params.provider.ValueSource;

class NodeConfigFuzzTest {
  @ValueSource(
      strings = {
        "n1=a:7700,n2=b:7700,n3=c:7700",
        " n2 = [::1]:10 ,n1=[fe80::1%1]:1,",
        "n1=0.0.0.0:1",
        "n1=a:1,n2=A:3",
        "n1=[a]:1",
        "n1=[a:b]:1",
        "n1=[fe80::1%e]:1"
      })
  @FuzzTest(maxDuration = "15s")
  void peersAreRefusedInALineThatNamesTheFlagOrReadBackTheSame(@NotNull String peers) {
    NodeConfig config;
    try {
      config = parse(peers);
    } catch (IllegalArgumentException refusal) {
      assertThat(refusal.getMessage()).contains("--peers").hasLineCount(1);
      return;
    }
    String written =
        config.founders().stream()
            .map(member -> member.getId() + "=" + member.getAddress())
            .collect(Collectors.joining(","));
    assertThat(parse(written)).isEqualTo(config);
    assertThat(config.http().getPort()).isEqualTo(config.listen().getPort() + 1);
  }

  private static NodeConfig parse(String peers) {
    return NodeConfig.parse(Path.of("data"), "n1", null, null, peers);
  }
}
