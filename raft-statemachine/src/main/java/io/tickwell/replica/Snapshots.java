package io.tickwell.replica;

import com.google.common.io.MoreFiles;
import io.tickwell.replica.disk.Directories;
import io.tickwell.replica.disk.RocksRows;
import io.tickwell.stored.v1.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.SnapshotRetentionPolicy;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.impl.FileListSnapshotInfo;
import org.jspecify.annotations.Nullable;

/**
 * A replica's snapshots: RocksDB checkpoints in directories named {@code TERM_INDEX}. They are made
 * in the background, so all that is left for Ratis's apply thread is to {@link #publish} one.
 */
final class Snapshots implements StateMachineStorage {
  private static final Pattern NAME = Pattern.compile("(\\d+)_(\\d+)");
  private static final long TRANSFER_IDLE_NANOS = TimeUnit.SECONDS.toNanos(20);

  /**
   * The log is kept back to this many snapshots, so that a follower can lag without needing one.
   */
  private static final int KEPT = 2;

  private final Path directory;

  /** Oldest first. The last is what Ratis sees. */
  private final Deque<Snapshot> published = new ArrayDeque<>();

  private @Nullable Snapshot unpublished;
  private volatile @Nullable Snapshot latest;

  Snapshots(Path directory) {
    this.directory = directory;
  }

  /** Finds the newest snapshot on disk, and deletes all else. */
  synchronized void load() throws IOException {
    published.clear();
    unpublished = null;
    List<Path> found = MoreFiles.listFiles(Files.createDirectories(directory));
    Snapshot newest = null;
    for (Path path : found) {
      Matcher name = NAME.matcher(path.getFileName().toString());
      if (name.matches() && (newest == null || Long.parseLong(name.group(2)) > newest.getIndex())) {
        newest = Snapshot.read(path, Long.parseLong(name.group(1)), Long.parseLong(name.group(2)));
      }
    }
    for (Path path : found) {
      if (newest == null || !path.equals(newest.directory)) {
        Directories.deleteTree(path);
      }
    }
    if (newest != null) {
      published.add(newest);
    }
    latest = newest;
  }

  /** Makes {@code target} a database that holds the latest snapshot, or nothing. */
  void restoreTo(Path target) throws IOException {
    Directories.deleteTree(target);
    Files.createDirectories(target);
    Snapshot snapshot = latest;
    for (Path file : snapshot == null ? List.<Path>of() : snapshot.paths) {
      Path copy = target.resolve(file.getFileName());
      // RocksDB never rewrites a table file, so those can be shared.
      if (file.toString().endsWith(".sst")) {
        Files.createLink(copy, file);
      } else {
        Files.copy(file, copy);
      }
    }
  }

  /** Checkpoints a database that holds exactly {@code progress}. */
  void create(RocksRows database, Progress progress) throws IOException {
    Path path = directory.resolve(progress.getTerm() + "_" + progress.getIndex());
    database.checkpoint(path);
    Directories.sync(directory);
    Snapshot created = Snapshot.read(path, progress.getTerm(), progress.getIndex());
    Snapshot skipped;
    synchronized (this) {
      skipped = unpublished;
      unpublished = created;
    }
    if (skipped != null) {
      Directories.deleteTree(skipped.directory);
    }
  }

  synchronized boolean hasUnpublished() {
    return unpublished != null;
  }

  /** Shows Ratis the newest snapshot, and returns the index up to which it may purge the log. */
  synchronized long publish() {
    if (unpublished != null) {
      published.add(unpublished);
      latest = unpublished;
      unpublished = null;
    }
    // A follower that is being sent a snapshot will need the log from there on.
    int newer = published.size();
    for (Snapshot snapshot : published) {
      if (newer-- <= KEPT || snapshot.isInTransfer()) {
        return snapshot.getIndex();
      }
    }
    return -1;
  }

  void deleteOld() throws IOException {
    for (Snapshot old; (old = removeOldest()) != null; ) {
      Directories.deleteTree(old.directory);
    }
  }

  private synchronized @Nullable Snapshot removeOldest() {
    return published.size() > KEPT && !published.getFirst().isInTransfer()
        ? published.removeFirst()
        : null;
  }

  @Override
  public @Nullable SnapshotInfo getLatestSnapshot() {
    return latest;
  }

  @Override
  public void init(RaftStorage storage) {}

  @Override
  public void format() {}

  /** Left to {@link #deleteOld}, because Ratis calls this on the apply thread. */
  @Override
  public void cleanupOldSnapshots(SnapshotRetentionPolicy policy) {}

  private static final class Snapshot extends FileListSnapshotInfo {
    private final Path directory;
    private final List<Path> paths;
    private volatile long lastReadNanos = System.nanoTime() - TRANSFER_IDLE_NANOS;

    private Snapshot(Path directory, List<Path> paths, long term, long index) {
      super(paths.stream().map(path -> new FileInfo(path, null)).toList(), term, index);
      this.directory = directory;
      this.paths = paths;
    }

    static Snapshot read(Path directory, long term, long index) throws IOException {
      // Ratis leaves a digest beside each file that it receives.
      List<Path> paths =
          MoreFiles.listFiles(directory).stream()
              .filter(path -> !path.toString().endsWith(".md5"))
              .toList();
      return new Snapshot(directory, paths, term, index);
    }

    /** Ratis asks for the list before each chunk that it sends, which shows a transfer. */
    @Override
    public List<FileInfo> getFiles() {
      lastReadNanos = System.nanoTime();
      return super.getFiles();
    }

    boolean isInTransfer() {
      return System.nanoTime() - lastReadNanos < TRANSFER_IDLE_NANOS;
    }
  }
}
