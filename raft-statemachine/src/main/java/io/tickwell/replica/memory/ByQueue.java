package io.tickwell.replica.memory;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A value for each queue that has task rows in a {@link WriteLog}. */
public final class ByQueue<V> {
  private final Map<String, V> values = new HashMap<>();
  private final WriteLog log;
  private final Function<WriteLog, V> create;
  private @Nullable V last;
  private int lastRow;

  public ByQueue(WriteLog log, Function<WriteLog, V> create) {
    this.log = log;
    this.create = create;
  }

  /** Runs of tasks share a queue, so the last one found is tried before making a string. */
  public V of(int row) {
    if (last == null || !log.inSameQueue(row, lastRow)) {
      last = values.computeIfAbsent(log.queue(row), unused -> create.apply(log));
      lastRow = row;
    }
    return last;
  }

  public Map<String, V> all() {
    return values;
  }
}
