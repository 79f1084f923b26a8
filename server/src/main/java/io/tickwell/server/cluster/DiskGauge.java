package io.tickwell.server.cluster;

import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether the node's disk is too full to take more tasks and still finish those that it has. */
public final class DiskGauge {
  private static final Logger LOG = LoggerFactory.getLogger(DiskGauge.class);

  private final FileStore disk;
  private final long reserveBytes;
  private volatile boolean full;

  /**
   * @param reserveBytes what logs and flushes may need after adds have stopped
   */
  public DiskGauge(Path directory, long reserveBytes) throws IOException {
    disk = Files.getFileStore(directory);
    this.reserveBytes = Math.min(reserveBytes, disk.getTotalSpace() / 4);
  }

  boolean isFull() {
    return full;
  }

  /** A compaction, which is also what frees space, may write a whole shard again. */
  void measure(long largestShardBytes) throws IOException {
    long free = disk.getUsableSpace();
    long needed = reserveBytes + largestShardBytes;
    if (free < needed && !full) {
      LOG.warn(
          "refusing adds: the disk has {} MiB free, and {} MiB are kept in reserve",
          free >> 20,
          needed >> 20);
    } else if (free >= needed && full) {
      LOG.info("the disk has room for adds again");
    }
    full = free < needed;
  }
}
