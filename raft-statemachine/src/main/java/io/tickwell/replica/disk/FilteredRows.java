package io.tickwell.replica.disk;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.tickwell.replica.memory.LayeredRows;
import io.tickwell.replica.memory.WriteLog;
import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.RowReader;
import io.tickwell.replica.rows.Table;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Spares the database the lookups of rows that it does not have, which is what nearly every add is.
 * RocksDB would ask the filter of each of its sorted runs in turn.
 *
 * <p>The filter is made by reading every key, once enough lookups have been in vain to pay for
 * that. So a replica that has not led has none, and one that has grown too full is replaced.
 */
public final class FilteredRows implements RowReader {
  private static final int KEYS_PER_STEP = 20_000;
  private static final int KEYS_PER_VAIN_LOOKUP = 16;
  private static final long LEAST_BYTES = 4 << 20;

  /** Enough for the rows to grow eightfold. */
  private static final int BYTES_PER_KEY = 8;

  private final RocksRows database;
  private final long mostBytes;
  private final AtomicLong vainLookups = new AtomicLong();

  /** Holds every key that the database has. */
  private volatile @Nullable KeyFilter complete;

  // Only the writing thread uses these.
  private @Nullable KeyFilter newest;
  private byte @Nullable [] readTo;

  public FilteredRows(RocksRows database, long mostBytes) {
    this.database = database;
    this.mostBytes = mostBytes;
  }

  /** As {@link RocksRows#write}. */
  public void write(LayeredRows.Frozen layer) {
    KeyFilter filter = newest;
    if (filter != null) {
      WriteLog log = layer.layer().log();
      log.forEachRow(row -> filter.add(log.table(row), log.point(row)));
    }
    database.write(layer);
  }

  /** Takes a step towards a new filter, if one would pay. Only the writing thread may call it. */
  public boolean improve() {
    if (readTo == null) {
      long keys = database.rowCount();
      long worth = complete == null ? keys / KEYS_PER_VAIN_LOOKUP : keys / 4 + KEYS_PER_STEP;
      // With two bits for each key, a filter lets most lookups through.
      if (vainLookups.get() <= worth || keys > 4 * mostBytes) {
        return false;
      }
      complete = null;
      newest = new KeyFilter(Math.min(mostBytes, Math.max(LEAST_BYTES, keys * BYTES_PER_KEY)));
      readTo = new byte[1];
    }
    List<byte[]> keys = database.keys(readTo, KEYS_PER_STEP);
    keys.forEach(requireNonNull(newest)::add);
    readTo = keys.size() < KEYS_PER_STEP ? null : Iterables.getLast(keys);
    if (readTo == null) {
      complete = newest;
      vainLookups.set(0);
    }
    return readTo != null;
  }

  @Override
  public List<byte @Nullable []> get(List<byte[]> keys) {
    KeyFilter filter = complete;
    List<byte @Nullable []> values = Arrays.asList(new byte[keys.size()][]);
    List<byte[]> possible = new ArrayList<>();
    IntArrayList places = new IntArrayList();
    for (int i = 0; i < keys.size(); i++) {
      if (filter == null || filter.mayContain(keys.get(i))) {
        possible.add(keys.get(i));
        places.add(i);
      }
    }
    vainLookups.addAndGet(database.getInto(values, possible, places));
    return values;
  }

  @Override
  public NavigableMap<byte[], byte[]> table(Table table) {
    return database.table(table);
  }

  @Override
  public List<IndexEntry> index(String queue, IndexEntry from, long endSlot, int limit) {
    return database.index(queue, from, endSlot, limit);
  }
}
