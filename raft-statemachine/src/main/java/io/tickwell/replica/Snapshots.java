package io.tickwell.replica;

import com.google.common.io.MoreFiles;
import io.tickwell.replica.disk.DamageException;
import io.tickwell.replica.disk.Directories;
import io.tickwell.replica.disk.RocksRows;
import io.tickwell.replica.disk.RocksSettings;
import io.tickwell.stored.v1.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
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
 * A replica's snapshots: RocksDB checkpoints in directories named {@code TERM_INDEX_COPY}. An index
 * gets a further copy when a compaction has changed the files. The store's background thread makes
 * them, so that Ratis's apply thread never waits for one; Ratis only asks for the latest.
 */
final class Snapshots implements StateMachineStorage {
  private static final Pattern NAME = Pattern.compile("(\\d{1,18})_(\\d{1,18})_(\\d{1,9})");
  private static final long TRANSFER_IDLE_NANOS = TimeUnit.SECONDS.toNanos(20);

  private final Path directory;

  /** Kept only while they are being sent to a follower. */
  private final List<Snapshot> superseded = new ArrayList<>();

  private volatile @Nullable Snapshot latest;
  private long previousIndex = -1;
  private int copies;

  Snapshots(Path directory) {
    this.directory = directory;
  }

  /**
   * Makes {@code target} a database that holds the newest snapshot on disk, or nothing, and opens
   * it. Deletes every other snapshot.
   */
  RocksRows openLatest(Path target, RocksSettings settings) throws IOException {
    load();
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
    if (snapshot != null && !(snapshot.has("CURRENT") && snapshot.has("MANIFEST-"))) {
      throw new DamageException("the snapshot " + snapshot.directory + " has lost a file");
    }
    RocksRows database = new RocksRows(target, settings);
    if (snapshot != null && database.progress().getIndex() != snapshot.getIndex()) {
      database.close();
      throw new DamageException("the snapshot " + snapshot.directory + " is not whole");
    }
    return database;
  }

  /** Checkpoints the database, to which nothing may be writing. */
  void create(RocksRows database) throws IOException {
    Progress progress = database.progress();
    Path path = directory.resolve(progress.getTerm() + "_" + progress.getIndex() + "_" + ++copies);
    database.checkpoint(path);
    Directories.sync(directory);
    Snapshot replaced = latest;
    latest = Snapshot.read(path, progress.getTerm(), progress.getIndex());
    if (replaced != null) {
      superseded.add(replaced);
      previousIndex =
          replaced.getIndex() < progress.getIndex() ? replaced.getIndex() : previousIndex;
    }
  }

  /**
   * How far the log may be purged. While entries are coming, it is kept back to the snapshot
   * before, so that a follower can lag without needing one.
   */
  long purgeableIndex(boolean idle) {
    Snapshot newest = latest;
    // A follower that is being sent a snapshot will need the log from there on.
    return superseded.stream()
        .filter(Snapshot::isInTransfer)
        .mapToLong(Snapshot::getIndex)
        .reduce(idle && newest != null ? newest.getIndex() : previousIndex, Math::min);
  }

  void deleteOld() throws IOException {
    for (Snapshot old : List.copyOf(superseded)) {
      if (!old.isInTransfer()) {
        superseded.remove(old);
        Directories.deleteTree(old.directory);
      }
    }
  }

  private void load() throws IOException {
    superseded.clear();

    List<Path> found = MoreFiles.listFiles(Files.createDirectories(directory));
    Matcher newest =
        found.stream()
            .map(path -> NAME.matcher(path.getFileName().toString()))
            .filter(Matcher::matches)
            .max(
                Comparator.<Matcher>comparingLong(name -> Long.parseLong(name.group(2)))
                    .thenComparingInt(name -> Integer.parseInt(name.group(3))))
            .orElse(null);
    Snapshot kept =
        newest == null
            ? null
            : Snapshot.read(
                directory.resolve(newest.group()),
                Long.parseLong(newest.group(1)),
                Long.parseLong(newest.group(2)));
    for (Path path : found) {
      if (kept == null || !path.equals(kept.directory)) {
        Directories.deleteTree(path);
      }
    }
    latest = kept;
    previousIndex = -1;
    copies = newest == null ? 0 : Integer.parseInt(newest.group(3));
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

    boolean has(String prefix) {
      return paths.stream().anyMatch(path -> path.getFileName().toString().startsWith(prefix));
    }

    boolean isInTransfer() {
      return System.nanoTime() - lastReadNanos < TRANSFER_IDLE_NANOS;
    }
  }
}
