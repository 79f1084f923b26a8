package io.tickwell.server.leader.state;

/** The time of the leader's current step. */
public final class ShardTime {
  private final long ageAtStart;
  private final long startNanos;
  private long micros;
  private long ageMicros;

  public ShardTime(long storedAge, long wallMicros, long monotonicNanos) {
    ageAtStart = storedAge;
    startNanos = monotonicNanos;
    set(wallMicros, monotonicNanos);
  }

  public void set(long wallMicros, long monotonicNanos) {
    micros = wallMicros;
    ageMicros = ageAtStart * 1000 + (monotonicNanos - startNanos) / 1000;
  }

  public long micros() {
    return micros;
  }

  /** Rounded down, so a task that is due by it is not early. */
  public long millis() {
    return micros / 1000;
  }

  /** The shard's elapsed milliseconds under any leader. No change of a wall clock moves it. */
  public long age() {
    return ageMicros / 1000;
  }

  public long ageMicros() {
    return ageMicros;
  }
}
