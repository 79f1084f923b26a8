package io.tickwell.server.raft.transport;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftConfiguration;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppender;
import org.apache.ratis.server.protocol.TermIndex;
import org.jspecify.annotations.Nullable;

/**
 * Lets a follower that the majority does not need take its entries in batches, which saves it most
 * of its round trips and syncs. Its appender rests whenever the first heirs have committed entries
 * without it. Once they fall behind or fail, it is needed, and goes at full speed after that rest.
 *
 * <p>Ratis's appender cannot be extended, so this stands between it and the leader's state.
 */
final class SpareFollower implements LeaderState {
  private static final long REST_NANOS = MILLISECONDS.toNanos(20);

  private static final long RACE_EVERY_NANOS = 100 * REST_NANOS;
  private static final int SMALL_BYTES = 512 * 1024;

  private final RaftServer.Division division;
  private final LeaderState leader;
  private @Nullable RaftConfiguration configuration;
  private boolean spare;
  private long matchedBefore;
  private long committedBefore;
  private int sentBytes;

  SpareFollower(RaftServer.Division division, LeaderState leader) {
    this.division = division;
    this.leader = leader;
  }

  @Override
  public void onAppendEntriesReply(LogAppender appender, AppendEntriesReplyProto reply) {
    leader.onAppendEntriesReply(appender, reply);
    FollowerInfo follower = appender.getFollower();
    long matched = follower.getMatchIndex();
    boolean wasNeeded = matched <= matchedBefore || committedBefore <= matchedBefore;
    matchedBefore = matched;
    // One that is catching up must not rest, and one that is sent many bytes gains nothing by it.
    if (!wasNeeded && sentBytes < SMALL_BYTES && isSpare(follower.getId()) && !isRacing()) {
      LockSupport.parkNanos(REST_NANOS);
    }
  }

  @Override
  public AppendEntriesRequestProto newAppendEntriesRequestProto(
      FollowerInfo follower, List<LogEntryProto> entries, TermIndex previous, long callId) {
    AppendEntriesRequestProto request =
        leader.newAppendEntriesRequestProto(follower, entries, previous, callId);
    sentBytes = request.getSerializedSize();
    return request;
  }

  @Override
  public void onFollowerSuccessAppendEntries(FollowerInfo follower) {
    leader.onFollowerSuccessAppendEntries(follower);
  }

  @Override
  public void onFollowerCommitIndex(FollowerInfo follower, long commitIndex) {
    // The reply has come, but does not count yet.
    committedBefore = division.getRaftLog().getLastCommittedIndex();
    leader.onFollowerCommitIndex(follower, commitIndex);
  }

  @Override
  public void restart(LogAppender appender) {
    leader.restart(appender);
  }

  @Override
  public void checkHealth(FollowerInfo follower) {
    leader.checkHealth(follower);
  }

  @Override
  public boolean onFollowerTerm(FollowerInfo follower, long term) {
    return leader.onFollowerTerm(follower, term);
  }

  @Override
  public boolean isFollowerBootstrapping(FollowerInfo follower) {
    return leader.isFollowerBootstrapping(follower);
  }

  /** Now and then it goes at full speed. If it is the quicker follower, it then stays needed. */
  private static boolean isRacing() {
    return Math.floorMod(System.nanoTime(), RACE_EVERY_NANOS) < 2 * REST_NANOS;
  }

  private boolean isSpare(RaftPeerId follower) {
    RaftConfiguration current = division.getRaftConf();
    if (!current.equals(configuration)) {
      configuration = current;
      List<RaftPeerId> heirs = Heirs.of(division.getId(), current.getCurrentPeers());
      spare = heirs.indexOf(follower) >= (heirs.size() + 1) / 2;
    }
    return spare;
  }
}
