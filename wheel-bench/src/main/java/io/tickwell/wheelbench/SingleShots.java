package io.tickwell.wheelbench;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.infra.BenchmarkParams;

/** Each iteration times one whole batch, in a heap that holds it without a collection. */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(
    value = 1,
    jvmArgsPrepend = {"-Xms1g", "-Xmx1g", "-Xmn600m", "-XX:+AlwaysPreTouch"})
public abstract class SingleShots {
  /** Whether the benchmark method of this name is the one being timed. */
  protected static boolean times(BenchmarkParams params, String method) {
    return params.getBenchmark().endsWith("." + method);
  }
}
