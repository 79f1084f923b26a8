package io.tickwell.server.cluster;

import static java.util.Objects.requireNonNullElse;

import com.google.common.io.MoreFiles;
import io.tickwell.replica.disk.Directories;
import io.tickwell.replica.rows.Formats;
import io.tickwell.server.raft.storage.Checksums;
import io.tickwell.stored.v1.ClusterMap.Member;
import io.tickwell.stored.v1.NodeRecord;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A node's data directory: locked while the node runs, and never usable by another node. */
public final class DataDirectory implements Closeable {
  private static final String RECORD = "node";
  private static final String NEXT_RECORD = "node.next";
  private static final String LOCK = "lock";
  private static final String RAFT = "raft";

  /** What a directory may hold and still count as empty. */
  private static final Set<String> BLANK = Set.of(LOCK, NEXT_RECORD, "lost+found");

  private final Path root;
  private final FileChannel lock;
  private volatile NodeRecord record;

  private DataDirectory(Path root, FileChannel lock, NodeRecord record) {
    this.root = root;
    this.lock = lock;
    this.record = record;
  }

  /**
   * Locks the directory, and checks that it is empty or is this node's.
   *
   * @throws IOException with a message for the user
   */
  public static DataDirectory open(Path root, String nodeId, List<Member> founders)
      throws IOException {
    if (Files.exists(root) && !Files.isDirectory(root)) {
      throw refusal(root, "is a file");
    }
    Files.createDirectories(root);
    if (!Files.exists(root.resolve(RECORD))
        && !MoreFiles.listFiles(root).stream()
            .allMatch(file -> BLANK.contains(file.getFileName().toString()))) {
      throw Files.isDirectory(root.resolve(RAFT))
          ? unreadable(root)
          : refusal(
              root,
              "is not empty and is not a Tickwell data directory; choose another with --data");
    }
    FileChannel lock =
        FileChannel.open(root.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    try {
      if (!tryLock(lock)) {
        throw refusal(root, "is locked: another Tickwell node is using it");
      }
      NodeRecord.Builder record =
          Files.exists(root.resolve(RECORD))
              ? read(root, nodeId, founders).toBuilder()
              : NodeRecord.newBuilder().setMap(Genesis.map(founders));
      if (founders.size() == 1) {
        record.getMapBuilder().clearMembers().addAllMembers(founders);
      }
      return new DataDirectory(
          root,
          lock,
          record
              .setFormat(Formats.VERSION)
              .setNodeId(nodeId)
              .clearFounders()
              .addAllFounders(founders)
              .build());
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  public NodeRecord record() {
    return record;
  }

  /** Whether no node has claimed it yet. */
  public boolean isNew() {
    return !Files.exists(root.resolve(RECORD));
  }

  public Path raft() {
    return root.resolve(RAFT);
  }

  public Path libraries() {
    return root.resolve("lib");
  }

  /** Stores a change to the record. The first also claims the directory. */
  public synchronized void update(UnaryOperator<NodeRecord.Builder> change) throws IOException {
    NodeRecord next = change.apply(record.toBuilder()).build();
    Path written = root.resolve(NEXT_RECORD);
    try {
      Files.write(written, Checksums.append(next.toByteArray()));
      Directories.sync(written);
    } catch (FileSystemException namesTheFile) {
      throw namesTheFile;
    } catch (IOException e) {
      throw refusal(root, "cannot be written: " + e.getMessage());
    }
    Files.move(written, root.resolve(RECORD), StandardCopyOption.ATOMIC_MOVE);
    // The logs and rows hold payloads and webhook secrets.
    Files.createDirectories(
        raft(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    Directories.sync(root);
    Directories.sync(requireNonNullElse(root.toAbsolutePath().getParent(), root));
    record = next;
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  private static boolean tryLock(FileChannel lock) throws IOException {
    try {
      return lock.tryLock() != null;
    } catch (OverlappingFileLockException heldInThisProcess) {
      return false;
    }
  }

  private static NodeRecord read(Path root, String nodeId, List<Member> founders)
      throws IOException {
    NodeRecord stored =
        NodeRecord.parseFrom(
            Checksums.verify(Files.readAllBytes(root.resolve(RECORD)))
                .orElseThrow(() -> unreadable(root)));
    Formats.requireReadable(stored.getFormat(), "the data directory " + root);
    if (stored.getFormat() == 0 || stored.getMap().getShardsCount() == 0) {
      throw unreadable(root);
    }
    if (!stored.getNodeId().equals(nodeId)) {
      throw refusal(root, "belongs to node %s, not %s".formatted(stored.getNodeId(), nodeId));
    }
    // Nobody depends on the address of a node that is alone.
    boolean alone = founders.size() == 1 && stored.getFoundersCount() == 1;
    if (!alone && !stored.getFoundersList().equals(founders)) {
      throw refusal(
          root,
          "belongs to another cluster, started with --peers "
              + Genesis.describe(stored.getFoundersList()));
    }
    return stored;
  }

  private static IOException unreadable(Path root) {
    return refusal(
        root,
        "is not a Tickwell data directory, or its file '%s' is missing or damaged;"
                .formatted(RECORD)
            + " a node that has peers is rebuilt from them if it starts on an empty one");
  }

  private static IOException refusal(Path root, String problem) {
    return new IOException("the data directory %s %s".formatted(root, problem));
  }
}
