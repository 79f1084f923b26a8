package io.tickwell.server.raft;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import org.apache.ratis.server.DivisionInfo;
import org.junit.jupiter.api.Test;

class RolesTest {
  /** A real leader is in this state for microseconds, so a stand-in throws what Ratis then does. */
  @Test
  void aLeaderThatIsBeingDeposedHasHeardFromNobody() {
    DivisionInfo deposed =
        (DivisionInfo)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {DivisionInfo.class},
                (proxy, method, arguments) -> {
                  throw new IllegalStateException("currentTerm: expected == 1 but computed == 2");
                });

    assertThat(Roles.of(deposed).getLeaderInfo().getFollowerInfoList()).isEmpty();
  }
}
