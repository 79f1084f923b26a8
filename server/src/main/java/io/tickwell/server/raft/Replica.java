package io.tickwell.server.raft;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.tickwell.replica.ReplicaStateMachine;
import io.tickwell.replica.memory.LayeredRows;
import io.tickwell.replica.rows.Formats;
import io.tickwell.stored.v1.LogEntry;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.proto.RaftProtos.CommitInfoProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.RaftClientAsynchronousProtocol;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;

/** This node's part in one Raft group. No method blocks unless it says so. */
public final class Replica {
  private static final long TRANSFER_TIMEOUT_MILLIS = 1000;
  private static final long MAJORITY_SILENCE_MILLIS = 700;

  /** A follower this close to its leader is keeping up. */
  private static final int CAUGHT_UP_ENTRIES = 32;

  private final RaftServer.Division division;
  private final ClientId clientId;
  private final AtomicLong callIds;

  /** Ratis's submit blocks until the entry is queued. One thread keeps the entries in order. */
  private final ExecutorService submitter;

  private final Thread succession;

  private volatile Runnable leadershipListener = () -> {};

  Replica(String name, RaftServer.Division division, ClientId clientId, AtomicLong callIds) {
    this.division = division;
    this.clientId = clientId;
    this.callIds = callIds;
    submitter =
        Executors.newSingleThreadExecutor(
            new ThreadFactoryBuilder()
                .setDaemon(true)
                .setNameFormat("tickwell-submit-" + name)
                .build());
    succession = new Thread(new Succession(division), "tickwell-succession-" + name);
    succession.setDaemon(true);
    succession.start();
  }

  /** The listener runs under Ratis's locks, so it may only pass the news on. */
  public void onLeadershipChange(Runnable listener) {
    leadershipListener = listener;
  }

  public LayeredRows rows() {
    return machine().rows();
  }

  public long diskBytes() {
    return machine().diskBytes();
  }

  /** The term of the last entry applied. */
  public long appliedTerm() {
    TermIndex applied = machine().getLastAppliedTermIndex();
    return applied == null ? 0 : applied.getTerm();
  }

  /** Commits the entry that starts an epoch. The result is the epoch. */
  public CompletableFuture<Long> takeOver() {
    return append(LogEntry.newBuilder().setFormat(Formats.VERSION).build());
  }

  /**
   * Logs an entry. The future gives its index once it is committed and applied here. If it fails,
   * the entry may still have committed.
   */
  public CompletableFuture<Long> append(LogEntry entry) {
    return append(entry, submitter);
  }

  /** As {@link #append}, but it may block for a moment. No earlier entry may be in flight. */
  public CompletableFuture<Long> appendOnThisThread(LogEntry entry) {
    return append(entry, directExecutor());
  }

  private CompletableFuture<Long> append(LogEntry entry, Executor executor) {
    return CompletableFuture.supplyAsync(() -> submit(entry), executor)
        .thenCompose(reply -> reply)
        .thenApply(
            reply -> {
              if (!reply.isSuccess() || !ReplicaStateMachine.wasApplied(reply.getMessage())) {
                throw new CompletionException("the entry was not applied", reply.getException());
              }
              return ReplicaStateMachine.appliedIndex(reply.getMessage());
            });
  }

  /** Whether Ratis takes this node for the leader. Only a commit proves it. */
  public boolean isLeader() {
    return division.getInfo().isLeaderReady();
  }

  /**
   * Whether this leader has heard from a majority so lately that it has probably not been replaced.
   */
  public boolean hearsMajority() {
    long heard =
        Roles.of(division.getInfo()).getLeaderInfo().getFollowerInfoList().stream()
            .filter(follower -> follower.getLastRpcElapsedTimeMs() < MAJORITY_SILENCE_MILLIS)
            .count();
    return 2 * (heard + 1) > division.getRaftConf().getCurrentPeers().size();
  }

  public long term() {
    return division.getInfo().getCurrentTerm();
  }

  /** The id of the node that this one takes for the leader, or empty. */
  public String leaderId() {
    return Objects.toString(division.getInfo().getLeaderId(), "");
  }

  /** Whether it has applied nearly all that its leader has committed. */
  public boolean isCaughtUp() {
    String leader = leaderId();
    long applied = division.getInfo().getLastAppliedIndex();
    for (CommitInfoProto commit : division.getCommitInfos()) {
      if (commit.getServer().getId().toStringUtf8().equals(leader)) {
        return applied >= Math.max(0, commit.getCommitIndex() - CAUGHT_UP_ENTRIES);
      }
    }
    return false;
  }

  /** Asks another member to lead. The result is whether it now does. */
  public CompletableFuture<Boolean> transferTo(String nodeId) {
    TransferLeadershipRequest request =
        new TransferLeadershipRequest(
            clientId,
            division.getId(),
            division.getMemberId().getGroupId(),
            callIds.incrementAndGet(),
            RaftPeerId.valueOf(nodeId),
            TRANSFER_TIMEOUT_MILLIS);
    try {
      return division
          .getRaftServer()
          .transferLeadershipAsync(request)
          .handle((reply, failure) -> failure == null && reply.isSuccess());
    } catch (IOException e) {
      return completedFuture(false);
    }
  }

  boolean isAlive() {
    return division.getInfo().isAlive();
  }

  void leadershipChanged() {
    leadershipListener.run();
  }

  void close() {
    submitter.shutdown();
    succession.interrupt();
  }

  private ReplicaStateMachine machine() {
    return (ReplicaStateMachine) division.getStateMachine();
  }

  private CompletableFuture<RaftClientReply> submit(LogEntry entry) {
    try {
      // The server's method of this name would hand the call to another thread, and wait for it.
      return ((RaftClientAsynchronousProtocol) division)
          .submitClientRequestAsync(
              RaftClientRequest.newBuilder()
                  .setClientId(clientId)
                  .setServerId(division.getId())
                  .setGroupId(division.getMemberId().getGroupId())
                  .setCallId(callIds.incrementAndGet())
                  .setMessage(ReplicaStateMachine.toMessage(entry))
                  .setType(RaftClientRequest.writeRequestType())
                  .build());
    } catch (IOException e) {
      return failedFuture(e);
    }
  }
}
