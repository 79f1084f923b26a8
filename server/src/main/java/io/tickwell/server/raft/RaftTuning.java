package io.tickwell.server.raft;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.RaftServerConfigKeys.Log;
import org.apache.ratis.server.RaftServerConfigKeys.Rpc;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;

/** Where Ratis's defaults do not suit. Its synced flush before every answer stays as it is. */
final class RaftTuning {
  static final long ELECTION_MIN_MILLIS = 400;
  static final long ELECTION_MAX_MILLIS = 800;

  /**
   * Ratis also applies this when it reads its log, so it can never be lowered. A memory layer's
   * chunk must hold an entry.
   */
  private static final int ENTRY_BYTES = 2 << 20;

  private RaftTuning() {}

  static RaftProperties properties(Path storage, boolean alone) {
    RaftProperties properties = new RaftProperties();
    RaftServerConfigKeys.setStorageDir(properties, List.of(storage.toFile()));

    Rpc.setTimeoutMin(properties, millis(ELECTION_MIN_MILLIS));
    Rpc.setTimeoutMax(properties, millis(ELECTION_MAX_MILLIS));
    if (alone) {
      Rpc.setFirstElectionTimeoutMin(properties, millis(10));
      Rpc.setFirstElectionTimeoutMax(properties, millis(20));
    }
    RaftServerConfigKeys.LeaderElection.setLeaderStepDownWaitTime(properties, millis(2000));
    // By default a long pause closes the server for good. The firing protocol is safe through one.
    RaftServerConfigKeys.setCloseThreshold(properties, TimeDuration.valueOf(3650, TimeUnit.DAYS));
    RaftServerConfigKeys.RetryCache.setExpiryTime(properties, millis(5000));

    // A metadata entry after each commit would double the syncs at low load.
    Log.setLogMetadataEnabled(properties, false);

    // The pause between attempts on a follower that is down.
    Rpc.setSleepTime(properties, millis(100));
    // A follower has one append at a time, so it needs no second thread to keep them in order.
    Log.setAppendEntriesComposeEnabled(properties, false);
    Log.Appender.setBufferByteLimit(properties, SizeInBytes.valueOf(ENTRY_BYTES));
    Log.setWriteBufferSize(properties, SizeInBytes.valueOf(ENTRY_BYTES + 4096));
    Log.Appender.setSnapshotChunkSizeMax(properties, SizeInBytes.valueOf("1MB"));

    // Ratis fills with zeros ahead of its writes. Far ahead, and the disk gets every page twice.
    Log.setPreallocatedSize(properties, SizeInBytes.valueOf("128KB"));

    // Ratis keeps whole segments on the heap.
    Log.setSegmentSizeMax(properties, SizeInBytes.valueOf("2MB"));
    Log.setSegmentCacheNumMax(properties, 1);
    Log.setSegmentCacheSizeMax(properties, SizeInBytes.valueOf("4MB"));
    Log.setQueueByteLimit(properties, SizeInBytes.valueOf("8MB"));
    // The state machine makes its own snapshots, and says how far to purge.
    Log.setPurgeGap(properties, 1);
    RaftServerConfigKeys.Snapshot.setTriggerWhenStopEnabled(properties, false);
    RaftServerConfigKeys.Snapshot.setTriggerWhenRemoveEnabled(properties, false);
    return properties;
  }

  private static TimeDuration millis(long millis) {
    return TimeDuration.valueOf(millis, MILLISECONDS);
  }
}
