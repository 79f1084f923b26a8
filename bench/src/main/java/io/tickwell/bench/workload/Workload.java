package io.tickwell.bench.workload;

import java.util.Locale;

/** What {@link Bench} can measure. */
public enum Workload {
  /** Batched adds at full speed. */
  ADD_BULK,
  /** One caller making single adds. */
  ADD_1,
  /** 64 callers making single adds. */
  ADD_64,
  /** Lateness at 1,000 tasks a second. */
  LATE_1K,
  /** Lateness at 10,000 tasks a second. */
  LATE_10K,
  /** Many tasks due in one millisecond. */
  BURST;

  /** The name that users type, such as {@code add-bulk}. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
