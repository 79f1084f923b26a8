package io.tickwell.server.raft.transport;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;

/** The order of a leader's followers, in which they get its entries and stand for its place. */
public final class Heirs {
  private Heirs() {}

  /** By id, starting after the leader's own, so that each node comes first for some shard. */
  public static List<RaftPeerId> of(RaftPeerId leader, Collection<RaftPeer> members) {
    Comparator<RaftPeerId> byId = Comparator.comparing(RaftPeerId::toString);
    return members.stream()
        .map(RaftPeer::getId)
        .filter(id -> !id.equals(leader))
        .sorted(
            Comparator.<RaftPeerId, Boolean>comparing(id -> byId.compare(id, leader) < 0)
                .thenComparing(byId))
        .toList();
  }
}
