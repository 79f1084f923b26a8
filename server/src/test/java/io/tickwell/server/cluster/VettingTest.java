package io.tickwell.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.peer.v1.NodeStatus;
import java.util.List;
import org.junit.jupiter.api.Test;

class VettingTest {
  @Test
  void aNodeThatAnyPeerHasMetHasLostItsDisk() {
    assertThat(Vetting.of("a", 3, List.of(met("c"), met("a")))).isEqualTo(Vetting.EMPTIED);
  }

  @Test
  void aLateFounderIsNewOnlyOnceAllTheOthersSaySo() {
    assertThat(Vetting.of("a", 3, List.of(met("c")))).isEqualTo(Vetting.UNDECIDED);
    assertThat(Vetting.of("a", 3, List.of(met("c"), met("b")))).isEqualTo(Vetting.NEW);
  }

  @Test
  void aMajorityThatHasMetNobodyFoundsTheCluster() {
    assertThat(Vetting.of("a", 3, List.of())).isEqualTo(Vetting.UNDECIDED);
    assertThat(Vetting.of("a", 3, List.of(met()))).isEqualTo(Vetting.NEW);
    assertThat(Vetting.of("a", 5, List.of(met()))).isEqualTo(Vetting.UNDECIDED);
  }

  private static NodeStatus met(String... nodes) {
    return NodeStatus.newBuilder().addAllMet(List.of(nodes)).build();
  }
}
