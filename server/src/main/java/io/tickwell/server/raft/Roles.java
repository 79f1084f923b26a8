package io.tickwell.server.raft;

import org.apache.ratis.proto.RaftProtos.RoleInfoProto;
import org.apache.ratis.server.DivisionInfo;

/** Reads a replica's role without Ratis's lock, which can be held across a write to disk. */
final class Roles {
  private Roles() {}

  /** Empty for a leader that is being deposed, about which Ratis fails an assertion of its own. */
  static RoleInfoProto of(DivisionInfo replica) {
    try {
      return replica.getRoleInfoProto();
    } catch (IllegalStateException termMovedOn) {
      return RoleInfoProto.getDefaultInstance();
    }
  }
}
