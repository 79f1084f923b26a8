package io.tickwell.bench.measure;

import org.HdrHistogram.Histogram;

/** A distribution of times in microseconds, to three significant digits. */
public record Percentiles(long samples, long p50, long p99, long p999, long max) {
  public static final int SIGNIFICANT_DIGITS = 3;

  public static Percentiles of(Histogram micros) {
    return new Percentiles(
        micros.getTotalCount(),
        micros.getValueAtPercentile(50),
        micros.getValueAtPercentile(99),
        micros.getValueAtPercentile(99.9),
        micros.getMaxValue());
  }
}
