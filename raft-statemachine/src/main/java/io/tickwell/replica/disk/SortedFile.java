package io.tickwell.replica.disk;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.DBOptions;
import org.rocksdb.EnvOptions;
import org.rocksdb.IngestExternalFileOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileWriter;

/** One SST file in the making. Keys must come in order. */
final class SortedFile implements AutoCloseable {
  private final Path path;
  private final EnvOptions environment = new EnvOptions();
  private final Options options;
  private final SstFileWriter writer;
  private boolean empty = true;

  SortedFile(Path path, DBOptions database, ColumnFamilyOptions family) {
    this.path = path;
    options = new Options(database, family);
    writer = new SstFileWriter(environment, options);
  }

  /** A null value deletes the key. */
  void write(byte[] key, byte @Nullable [] value) throws RocksDBException {
    if (empty) {
      writer.open(path.toString());
      empty = false;
    }
    if (value == null) {
      writer.delete(key);
    } else {
      writer.put(key, value);
    }
  }

  /** Syncs the file and moves it into the database. */
  void ingest(RocksDB database, ColumnFamilyHandle family) throws RocksDBException {
    if (empty) {
      return;
    }
    writer.finish();
    try (IngestExternalFileOptions ingestion = new IngestExternalFileOptions()) {
      database.ingestExternalFile(family, List.of(path.toString()), ingestion.setMoveFiles(true));
    }
  }

  @Override
  public void close() {
    writer.close();
    options.close();
    environment.close();
  }
}
