package io.tickwell.replica.disk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompactionOptionsUniversal;
import org.rocksdb.CompactionStyle;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.Env;
import org.rocksdb.IndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.Priority;
import org.rocksdb.RocksDB;

/** The RocksDB options and block cache that all of a node's replicas share. */
public final class RocksSettings implements AutoCloseable {
  /** Sorted runs before a compaction. More cost reads a little, and save much rewriting. */
  static final int RUNS = 16;

  private static final long MIB = 1 << 20;

  /** Two for each replica, so that small compactions go on beside one that takes minutes. */
  private static final int COMPACTION_THREADS = 6;

  private final LRUCache cache;
  private final BloomFilter filter;
  private final CompactionOptionsUniversal compaction;
  final DBOptions database;
  final ColumnFamilyOptions rows;
  final ColumnFamilyOptions index;

  /** For the files of a flush, which are small and are soon compacted into others. */
  final ColumnFamilyOptions freshRows;

  final ColumnFamilyOptions freshIndex;

  /**
   * @param libraryDirectory where to unpack the native library. By default each start would leave a
   *     new temporary file behind after a kill.
   */
  public RocksSettings(Path libraryDirectory, long cacheBytes) throws IOException {
    NativeLibraryLoader.getInstance()
        .loadLibrary(Files.createDirectories(libraryDirectory).toAbsolutePath().toString());
    RocksDB.loadLibrary();
    cache = new LRUCache(cacheBytes, 3, false, 0.6);
    filter = new BloomFilter(10);
    // Compactions yield to everything else. A replica that falls behind with them slows its writes.
    Env.getDefault()
        .setBackgroundThreads(COMPACTION_THREADS, Priority.LOW)
        .lowerThreadPoolCPUPriority(Priority.LOW);
    compaction = new CompactionOptionsUniversal().setMaxSizeAmplificationPercent(200);
    database =
        new DBOptions()
            .setCreateIfMissing(true)
            .setCreateMissingColumnFamilies(true)
            .setMaxOpenFiles(1024)
            .setMaxBackgroundJobs(3)
            .setMaxManifestFileSize(MIB)
            .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
            .setStatsDumpPeriodSec(0)
            .setMaxLogFileSize(MIB)
            .setKeepLogFileNum(2);
    rows = family(table().setFilterPolicy(filter).setPartitionFilters(true));
    index = family(table().setBlockSize(16 * 1024));
    freshRows = fresh(new BlockBasedTableConfig().setFilterPolicy(filter).setBlockSize(8 * 1024));
    freshIndex = fresh(new BlockBasedTableConfig().setBlockSize(16 * 1024));
  }

  private ColumnFamilyOptions fresh(BlockBasedTableConfig table) {
    return family(table.setBlockCache(cache)).setCompressionType(CompressionType.NO_COMPRESSION);
  }

  /** Filters and indexes are partitioned and cached, so memory does not grow with the data. */
  private BlockBasedTableConfig table() {
    return new BlockBasedTableConfig()
        .setBlockCache(cache)
        .setIndexType(IndexType.kTwoLevelIndexSearch)
        .setMetadataBlockSize(8 * 1024)
        .setCacheIndexAndFilterBlocks(true)
        .setCacheIndexAndFilterBlocksWithHighPriority(true)
        .setPinTopLevelIndexAndFilter(true)
        .setPinL0FilterAndIndexBlocksInCache(true);
  }

  /** Every flushed file spans the whole ring, which universal compaction rewrites least often. */
  private ColumnFamilyOptions family(BlockBasedTableConfig table) {
    return new ColumnFamilyOptions()
        .setTableFormatConfig(table)
        .setCompactionStyle(CompactionStyle.UNIVERSAL)
        .setCompactionOptionsUniversal(compaction)
        .setLevel0FileNumCompactionTrigger(RUNS)
        // RocksDB's own stalls would hold up only the sweep, and with it every flush.
        .setLevel0SlowdownWritesTrigger(Integer.MAX_VALUE / 4)
        .setLevel0StopWritesTrigger(Integer.MAX_VALUE / 4)
        .setSoftPendingCompactionBytesLimit(0)
        .setHardPendingCompactionBytesLimit(0)
        .setCompressionType(CompressionType.LZ4_COMPRESSION)
        .setWriteBufferSize(4 * MIB);
  }

  @Override
  public void close() {
    rows.close();
    freshRows.close();
    freshIndex.close();
    index.close();
    database.close();
    compaction.close();
    filter.close();
    cache.close();
  }
}
