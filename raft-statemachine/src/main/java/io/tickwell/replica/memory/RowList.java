package io.tickwell.replica.memory;

import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;

/** Rows of a {@link WriteLog}, each with a rank, to be sorted by rank and then by key. */
public final class RowList {
  /** Gets a row with its rank. */
  public interface Visitor<E extends Exception> {
    void visit(long rank, int row) throws E;
  }

  private static final long HIGH_HALF = -1L << Integer.SIZE;

  private final WriteLog log;
  private long[] ranks;

  /**
   * The high half of a row's point, which nearly always settles a comparison, above its address.
   */
  private long[] rows;

  private int size;

  public RowList(WriteLog log) {
    this(log, 0);
  }

  public RowList(WriteLog log, int expectedRows) {
    this.log = log;
    ranks = new long[expectedRows + 4];
    rows = new long[expectedRows + 4];
  }

  /** Rows of one rank must be of one table. */
  public void add(long rank, int row) {
    append(rank, highHalf(log.point(row)) | row);
  }

  public void sort() {
    LongArrays.radixSort(ranks, rows, 0, size);
    for (int start = 0, end = 1; start < size; start = end++) {
      while (end < size && isTied(start, end)) {
        end++;
      }
      if (end - start > 1) {
        LongArrays.quickSort(rows, start, end, (a, b) -> log.compareKeys((int) a, (int) b));
      }
    }
  }

  public <E extends Exception> void forEach(Visitor<E> visitor) throws E {
    for (int i = 0; i < size; i++) {
      log.prefetch(rows, i, size);
      visitor.visit(ranks[i], row(i));
    }
  }

  int size() {
    return size;
  }

  long rank(int index) {
    return ranks[index];
  }

  int row(int index) {
    return (int) rows[index];
  }

  /**
   * The rows from an index on whose ranks are from {@code least} up to but excluding {@code end}.
   */
  RowList select(int from, long least, long end) {
    RowList selected = new RowList(log);
    for (int i = from; i < size; i++) {
      if (ranks[i] >= least && ranks[i] < end) {
        selected.append(ranks[i], rows[i]);
      }
    }
    return selected;
  }

  /** In a sorted list, an index before which every row is below this rank and point. */
  int seek(long rank, long point) {
    long high = highHalf(point);
    int low = 0;
    for (int end = size; low < end; ) {
      int middle = (low + end) >>> 1;
      if (ranks[middle] < rank || (ranks[middle] == rank && rows[middle] < high)) {
        low = middle + 1;
      } else {
        end = middle;
      }
    }
    return low;
  }

  private void append(long rank, long row) {
    if (size == rows.length) {
      ranks = Arrays.copyOf(ranks, 2 * size);
      rows = Arrays.copyOf(rows, 2 * size);
    }
    ranks[size] = rank;
    rows[size++] = row;
  }

  private boolean isTied(int a, int b) {
    return ranks[a] == ranks[b] && ((rows[a] ^ rows[b]) & HIGH_HALF) == 0;
  }

  /** With the sign flipped, so that a signed sort follows the ring. */
  private static long highHalf(long point) {
    return (point ^ Long.MIN_VALUE) & HIGH_HALF;
  }
}
