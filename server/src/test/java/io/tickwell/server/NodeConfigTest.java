package io.tickwell.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tickwell.server.cluster.Genesis;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeConfigTest {
  private static final Path DATA = Path.of("data");

  @Test
  void withNoFlagsANodeIsAloneOnLoopback() {
    NodeConfig config = NodeConfig.parse(DATA, null, null, null, null);

    assertThat(config.listen()).hasToString("127.0.0.1:7700");
    assertThat(Genesis.describe(config.founders())).isEqualTo("n1=127.0.0.1:7700");
  }

  @Test
  void theOrderSpacingAndHostCaseOfPeersDoNotMatter() {
    NodeConfig config =
        NodeConfig.parse(DATA, "b", null, null, " b = Two:7700, a=one:7700,c=[::1]:7700,");

    assertThat(config.listen()).hasToString("two:7700");
    assertThat(Genesis.describe(config.founders())).isEqualTo("a=one:7700,b=two:7700,c=[::1]:7700");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
             | a=h:1               | needs --node-id
          b  | a=h:1               | does not list this node
          a  | h:1                 | must be a list like
          a  | a=h                 | must be HOST:PORT
          a  | a=h:65534           | must be HOST:PORT
          a  | a=http://h:1        | must be HOST:PORT
          a  | a=[a:b]:1           | must be HOST:PORT
          a  | a=[::%e]:1          | others can reach
          a  | a=0.0.0.0:1         | others can reach
          a  | a=h:1,a=g:1         | lists a twice
          a  | a=h:7700,b=h:7702   | overlapping ports
          """)
  void wrongPeersAreRefusedWithTheCause(String nodeId, String peers, String cause) {
    assertThatThrownBy(() -> NodeConfig.parse(DATA, nodeId, null, null, peers))
        .hasMessageContaining(cause);
  }
}
