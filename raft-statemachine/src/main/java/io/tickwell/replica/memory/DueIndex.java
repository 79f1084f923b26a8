package io.tickwell.replica.memory;

import io.tickwell.protocol.TaskKey;
import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.Table;
import java.util.ArrayList;
import java.util.List;

/**
 * One queue's index within a layer. Writes only append. A read sorts the window of slots that it
 * asks for, and that serves the reads that follow, so paging through a burst sorts it once.
 */
final class DueIndex {
  private final WriteLog log;
  private final RowList all;
  private RowList window;
  private long windowStart;
  private long windowEnd;

  /** How many rows there were when the window was sorted. */
  private int seen;

  DueIndex(WriteLog log) {
    this.log = log;
    all = new RowList(log);
    window = new RowList(log);
  }

  void add(long slot, int row) {
    all.add(slot, row);
  }

  /** Sorted pages, which between them hold the first entries of {@link LayeredRows#index}. */
  List<List<IndexEntry>> pages(IndexEntry from, long endSlot, int limit) {
    if (from.slot() >= windowStart && from.slot() < windowEnd) {
      List<IndexEntry> older = page(window, from, endSlot, limit);
      boolean full = older.size() == limit;
      RowList newer =
          all.select(seen, from.slot(), full ? older.get(limit - 1).slot() + 1 : endSlot);
      if ((full || endSlot <= windowEnd) && newer.size() <= limit) {
        newer.sort();
        return List.of(older, page(newer, from, endSlot, limit));
      }
    }
    window = all.select(0, from.slot(), endSlot);
    window.sort();
    windowStart = from.slot();
    windowEnd = endSlot;
    seen = all.size();
    return List.of(page(window, from, endSlot, limit));
  }

  private List<IndexEntry> page(RowList sorted, IndexEntry from, long endSlot, int limit) {
    List<IndexEntry> page = new ArrayList<>();
    TaskKey first = from.task();
    for (int i = sorted.seek(from.slot(), first == null ? 0 : first.point());
        i < sorted.size() && sorted.rank(i) < endSlot && page.size() < limit;
        i++) {
      if (log.slot(sorted.row(i)) == sorted.rank(i)) {
        IndexEntry entry = new IndexEntry(sorted.rank(i), Table.taskOf(log.key(sorted.row(i))));
        if (!page.isEmpty() || entry.compareTo(from) >= 0) {
          page.add(entry);
        }
      }
    }
    return page;
  }
}
