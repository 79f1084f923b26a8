package io.tickwell.server.raft.transport;

import io.tickwell.replica.disk.Directories;
import java.io.IOException;
import java.util.UUID;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.util.ProtoUtils;

/** What both ends of the transport need to know of a request's group. */
final class Votes {
  private Votes() {}

  static UUID group(RaftRpcRequestProto request) {
    return ProtoUtils.toRaftGroupId(request.getRaftGroupId()).getUuid();
  }

  /** Ratis records a vote by renaming a file, and does not sync the directory. */
  static void makeDurable(RaftServer server, RaftRpcRequestProto request) throws IOException {
    Directories.sync(
        server
            .getDivision(RaftGroupId.valueOf(group(request)))
            .getRaftStorage()
            .getStorageDir()
            .getCurrentDir()
            .toPath());
  }
}
