package io.tickwell.bench.workload;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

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
  BURST,
  /** Batched adds at full speed, of which 95% are cancelled and the rest fire. */
  ORDERS,
  /** A steady rate for minutes, which holds if the p99 lateness stays under 10 ms. */
  SUSTAINED;

  public static final long SUSTAINED_P99_MICROS = 10_000;

  /** The workload with this {@link #label}. Throws {@link IllegalArgumentException}. */
  public static Workload named(String label) {
    List<String> labels = Stream.of(values()).map(Workload::label).toList();
    checkArgument(
        labels.contains(label), "'%s' is not one of %s", label, String.join(", ", labels));
    return values()[labels.indexOf(label)];
  }

  /** The name that users type, such as {@code add-bulk}. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
