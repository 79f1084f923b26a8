package io.tickwell.bench.measure;

import java.util.List;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** A distribution at fixed percentiles from 0 to 99.99, which are even on a logarithmic axis. */
public record PercentileCurve(List<Double> percentiles, List<Long> micros) {
  private static final int STEPS_A_NINE = 10;
  private static final List<Double> PERCENTILES =
      IntStream.rangeClosed(0, 4 * STEPS_A_NINE)
          .mapToObj(step -> 100 - 100 / Math.pow(10, (double) step / STEPS_A_NINE))
          .toList();

  public static PercentileCurve of(Histogram micros) {
    return new PercentileCurve(
        PERCENTILES, PERCENTILES.stream().map(micros::getValueAtPercentile).toList());
  }
}
