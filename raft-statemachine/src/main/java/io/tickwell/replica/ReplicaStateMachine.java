package io.tickwell.replica;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.primitives.Longs;
import com.google.protobuf.CodedInputStream;
import io.tickwell.replica.disk.Directories;
import io.tickwell.replica.disk.RocksRows;
import io.tickwell.replica.memory.LayeredRows;
import io.tickwell.stored.v1.LogEntry;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftGroupMemberId;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;
import org.apache.ratis.util.LifeCycle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Connects a store to Ratis. Entries hold results, so applying one reads no row and no clock, and
 * replicas cannot diverge.
 */
public final class ReplicaStateMachine extends BaseStateMachine {
  /** Called on Ratis's threads, some holding its locks: only hand the news on. */
  public interface Listener {
    /** This replica may have gained or lost the leadership. */
    void leadershipChanged();

    /** The replica cannot go on without risking divergence. */
    void failed(Throwable cause);
  }

  private static final Logger LOG = LoggerFactory.getLogger(ReplicaStateMachine.class);

  private static final long SKIPPED = -1;
  private static final long READ_THROUGH_BYTES = 256 << 20;
  private static final String DATABASE = "rows";

  private final ReplicaSettings settings;
  private final Listener listener;

  private volatile @Nullable RaftStorage storage;
  private volatile @Nullable Snapshots snapshots;
  private volatile @Nullable WriteBehindStore store;

  public ReplicaStateMachine(ReplicaSettings settings, Listener listener) {
    this.settings = settings;
    this.listener = listener;
  }

  public static Message toMessage(LogEntry entry) {
    return Message.valueOf(UnsafeByteOperations.unsafeWrap(entry.toByteArray()));
  }

  /** Whether a committed entry was applied, rather than skipped as out of sequence. */
  public static boolean wasApplied(Message reply) {
    return appliedIndex(reply) != SKIPPED;
  }

  public static long appliedIndex(Message reply) {
    return Longs.fromByteArray(reply.getContent().toByteArray());
  }

  /**
   * Opens the latest snapshot in a replica's directory, to see that it can be. A large one is not
   * read through; damage in it comes to light when that part is used.
   *
   * @return its index, or -1 if there is none
   * @throws DamageException if it is damaged
   */
  public static long checkSnapshot(Path root, ReplicaSettings settings) throws IOException {
    Snapshots snapshots = new Snapshots(root.resolve("sm"));
    try (RocksRows database = snapshots.openLatest(root.resolve(DATABASE), settings.rocks())) {
      if (database.bytes() <= READ_THROUGH_BYTES) {
        database.verify();
      }
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
    SnapshotInfo latest = snapshots.getLatestSnapshot();
    return latest == null ? -1 : latest.getIndex();
  }

  public long diskBytes() {
    return requireNonNull(store).diskBytes();
  }

  /** The applied state. Installing a snapshot replaces it. */
  public LayeredRows rows() {
    return requireNonNull(store).rows();
  }

  @Override
  public void initialize(RaftServer server, RaftGroupId group, RaftStorage raftStorage)
      throws IOException {
    super.initialize(server, group, raftStorage);
    storage = raftStorage;
    snapshots = new Snapshots(raftStorage.getStorageDir().getStateMachineDir().toPath());
    // What is left of a snapshot that was being received.
    Directories.deleteTree(raftStorage.getStorageDir().getTmpDir().toPath());
    getLifeCycle().startAndTransition(this::open, IOException.class);
  }

  private void open() throws IOException {
    Path root = requireNonNull(storage).getStorageDir().getRoot().toPath();
    Snapshots available = requireNonNull(snapshots);
    // Ratis syncs no directory, and is about to rely on these names.
    Directories.sync(root);
    Directories.sync(requireNonNull(root.getParent()));
    store =
        new WriteBehindStore(
            root.resolve(DATABASE), available, settings, this::purgeLog, listener::failed);
    SnapshotInfo latest = available.getLatestSnapshot();
    if (latest != null) {
      setLastAppliedTermIndex(latest.getTermIndex());
    }
  }

  @Override
  public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
    LogEntryProto logged = transaction.getLogEntry();
    try {
      CodedInputStream bytes =
          com.google.protobuf.UnsafeByteOperations.unsafeWrap(
                  logged.getStateMachineLogEntry().getLogData().toByteArray())
              .newCodedInput();
      bytes.enableAliasing(true);
      boolean applied =
          requireNonNull(store)
              .apply(logged.getTerm(), logged.getIndex(), LogEntry.parseFrom(bytes));
      updateLastAppliedTermIndex(logged.getTerm(), logged.getIndex());
      // Only the leader's own entries: a slow follower slows no writer, and would be slow to take
      // over.
      if (transaction.getClientRequest() != null) {
        requireNonNull(store).brake(logged.getStateMachineLogEntry().getLogData().size());
      }
      byte[] reply = Longs.toByteArray(applied ? logged.getIndex() : SKIPPED);
      return completedFuture(Message.valueOf(UnsafeByteOperations.unsafeWrap(reply)));
    } catch (IOException | InterruptedException | RuntimeException e) {
      // Thrown, not returned: Ratis would skip an entry whose future failed, and carry on.
      listener.failed(e);
      throw new IllegalStateException("cannot apply entry " + logged.getIndex(), e);
    }
  }

  private void purgeLog(long index) {
    try {
      getServer().join().getDivision(getGroupId()).getRaftLog().purge(index);
    } catch (IOException | IllegalStateException e) {
      LOG.debug("the log is not open, and stays unpurged for now", e);
    }
  }

  @Override
  public StateMachineStorage getStateMachineStorage() {
    Snapshots current = snapshots;
    return current == null ? super.getStateMachineStorage() : current;
  }

  /** Ratis has received a snapshot and is about to put it in place of ours. */
  @Override
  public void pause() {
    getLifeCycle().compareAndTransition(LifeCycle.State.RUNNING, LifeCycle.State.PAUSING);
    requireNonNull(store).close();
    try {
      // Ratis purges the log right after, without having synced these files.
      Directories.syncTree(requireNonNull(storage).getStorageDir().getTmpDir().toPath());
    } catch (IOException e) {
      listener.failed(e);
      throw new UncheckedIOException(e);
    }
    getLifeCycle().compareAndTransition(LifeCycle.State.PAUSING, LifeCycle.State.PAUSED);
  }

  @Override
  public void reinitialize() throws IOException {
    getLifeCycle().startAndTransition(this::open, IOException.class);
  }

  @Override
  public void notifyLeaderChanged(RaftGroupMemberId member, RaftPeerId leader) {
    listener.leadershipChanged();
  }

  @Override
  public void notifyLeaderReady() {
    listener.leadershipChanged();
  }

  @Override
  public void notifyNotLeader(Collection<TransactionContext> pending) {
    listener.leadershipChanged();
  }

  @Override
  public void notifyLogFailed(Throwable cause, @Nullable LogEntryProto entry) {
    File directory = requireNonNull(storage).getStorageDir().getCurrentDir();
    listener.failed(
        new IOException("cannot write the log in " + directory + ": " + cause.getMessage(), cause));
  }

  @Override
  public void close() {
    WriteBehindStore current = store;
    if (current != null) {
      current.close();
    }
  }
}
