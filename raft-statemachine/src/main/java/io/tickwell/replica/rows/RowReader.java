package io.tickwell.replica.rows;

import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/** Reads one replica's rows. */
public interface RowReader {
  /** The value of each key, or null where there is none. A row that has lapsed may still show. */
  List<byte @Nullable []> get(List<byte[]> keys);

  default byte @Nullable [] get(byte[] key) {
    return get(List.of(key)).get(0);
  }

  /** Puts each key's value at its place among the values, and returns how many have none. */
  default int getInto(List<byte @Nullable []> values, List<byte[]> keys, IntList places) {
    List<byte @Nullable []> found = keys.isEmpty() ? List.of() : get(keys);
    int absent = 0;
    for (int i = 0; i < found.size(); i++) {
      values.set(places.getInt(i), found.get(i));
      absent += found.get(i) == null ? 1 : 0;
    }
    return absent;
  }

  /** Every row of a table that is small enough to hold in memory, in key order. */
  NavigableMap<byte[], byte[]> table(Table table);

  /**
   * The first entries of one lane of a queue's index, in order, from {@code from} up to but
   * excluding {@code endSlot}. Some may be out of date, so check each against its task.
   */
  List<IndexEntry> index(String queue, IndexEntry from, long endSlot, int limit);
}
