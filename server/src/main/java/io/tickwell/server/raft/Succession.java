package io.tickwell.server.raft;

import io.tickwell.server.raft.transport.Heirs;
import java.io.IOException;
import java.util.List;
import org.apache.ratis.proto.RaftProtos.FollowerInfoProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.proto.RaftProtos.TermIndexProto;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.util.ProtoUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands for election as soon as the leader's silence has lasted the least election timeout.
 *
 * <p>Ratis looks only once per random timeout, so it can take twice the longest to notice. Here the
 * followers take turns as {@link Heirs}, which avoids a split vote, and each first asks whether it
 * would win, so that one that is cut off disturbs nobody. If this fails, Ratis's own election
 * follows.
 */
final class Succession implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(Succession.class);
  private static final long TURN_MILLIS = 120;
  private static final long RETRY_MILLIS = 50;

  private final RaftServer.Division division;

  Succession(RaftServer.Division division) {
    this.division = division;
  }

  @Override
  public void run() {
    try {
      while (division.getInfo().isAlive()) {
        Thread.sleep(check());
      }
    } catch (InterruptedException e) {
      LOG.debug("the replica is closing", e);
    }
  }

  /** Returns how long to wait before the next check. */
  private long check() {
    RaftPeerId leader = division.getInfo().getLeaderId();
    if (leader == null || !division.getInfo().isFollower()) {
      return RaftTuning.ELECTION_MIN_MILLIS;
    }
    List<RaftPeerId> heirs = Heirs.of(leader, division.getRaftConf().getCurrentPeers());
    FollowerInfoProto follower = Roles.of(division.getInfo()).getFollowerInfo();
    long turn = RaftTuning.ELECTION_MIN_MILLIS + heirs.indexOf(division.getId()) * TURN_MILLIS;
    long silence = follower.getLeaderInfo().getLastRpcElapsedTimeMs();
    if (silence <= turn) {
      return turn - silence + 1;
    }
    TermIndex last = division.getRaftLog().getLastEntryTermIndex();
    if (follower.getOutstandingOp() == 0 && last != null && wouldWin(heirs, last.toProto())) {
      stand(leader, last.toProto());
    }
    return RETRY_MILLIS;
  }

  private boolean wouldWin(List<RaftPeerId> heirs, TermIndexProto last) {
    int needed = (heirs.size() + 1) / 2;
    return heirs.stream()
            .filter(id -> !id.equals(division.getId()) && wouldVote(id, last))
            .limit(needed)
            .count()
        == needed;
  }

  private boolean wouldVote(RaftPeerId voter, TermIndexProto last) {
    RequestVoteRequestProto request =
        RequestVoteRequestProto.newBuilder()
            .setServerRequest(header(division.getId(), voter))
            .setPreVote(true)
            .setCandidateTerm(division.getInfo().getCurrentTerm())
            .setCandidateLastEntry(last)
            .build();
    try {
      return division
          .getRaftServer()
          .getServerRpc()
          .requestVote(request)
          .getServerReply()
          .getSuccess();
    } catch (IOException e) {
      return false;
    }
  }

  /** By the request with which a leader hands over. */
  private void stand(RaftPeerId leader, TermIndexProto last) {
    try {
      division
          .getRaftServer()
          .startLeaderElection(
              StartLeaderElectionRequestProto.newBuilder()
                  .setServerRequest(header(leader, division.getId()))
                  .setLeaderLastEntry(last)
                  .build());
    } catch (IOException e) {
      LOG.debug("cannot stand for election", e);
    }
  }

  private RaftRpcRequestProto header(RaftPeerId from, RaftPeerId to) {
    return RaftRpcRequestProto.newBuilder()
        .setRequestorId(from.toByteString())
        .setReplyId(to.toByteString())
        .setRaftGroupId(ProtoUtils.toRaftGroupIdProtoBuilder(division.getMemberId().getGroupId()))
        .build();
  }
}
