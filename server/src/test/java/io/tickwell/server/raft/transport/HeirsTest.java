package io.tickwell.server.raft.transport;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.stream.Stream;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.junit.jupiter.api.Test;

class HeirsTest {
  @Test
  void eachNodeIsTheFirstHeirOfOneLeader() {
    assertThat(heirsOf("n1")).containsExactly("n2", "n3");
    assertThat(heirsOf("n2")).containsExactly("n3", "n1");
    assertThat(heirsOf("n3")).containsExactly("n1", "n2");
  }

  private static List<String> heirsOf(String leader) {
    List<RaftPeer> peers =
        Stream.of("n3", "n1", "n2").map(id -> RaftPeer.newBuilder().setId(id).build()).toList();
    return Lists.transform(Heirs.of(RaftPeerId.valueOf(leader), peers), RaftPeerId::toString);
  }
}
