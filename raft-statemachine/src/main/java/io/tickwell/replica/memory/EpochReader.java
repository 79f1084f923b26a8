package io.tickwell.replica.memory;

import io.tickwell.replica.rows.EpochEndedException;
import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.RowReader;
import io.tickwell.replica.rows.Table;
import java.util.List;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a deposed leader from seeing its successor's tasks. Those are not in doubt for the
 * successor, so both would fire them.
 */
final class EpochReader implements RowReader {
  private final LayeredRows rows;
  private final long epoch;

  EpochReader(LayeredRows rows, long epoch) {
    this.rows = rows;
    this.epoch = epoch;
  }

  @Override
  public List<byte @Nullable []> get(List<byte[]> keys) {
    return fenced(rows.get(keys));
  }

  @Override
  public NavigableMap<byte[], byte[]> table(Table table) {
    return fenced(rows.table(table));
  }

  @Override
  public List<IndexEntry> index(String queue, IndexEntry from, long endSlot, int limit) {
    return fenced(rows.index(queue, from, endSlot, limit));
  }

  /** Checked after the read, because a takeover may be applied during it. */
  private <T> T fenced(T result) {
    if (rows.progress().getEpoch() != epoch) {
      throw new EpochEndedException();
    }
    return result;
  }
}
