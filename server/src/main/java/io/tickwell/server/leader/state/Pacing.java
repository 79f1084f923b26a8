package io.tickwell.server.leader.state;

/**
 * Decides when an entry that is not full goes out. An entry costs the cluster milliseconds of CPU
 * whatever it holds, and tasks that fall due meanwhile compete for that CPU.
 */
final class Pacing {
  private static final long LAZY_GAP_MILLIS = 100;
  private static final long CALL_GAP_MILLIS = 10;

  /** Entries that may go back to back while tasks fire, so that an occasional call never waits. */
  private static final int CALL_BURST = 4;

  private static final long FIRING_MEMORY_MILLIS = 20;

  private long lazyAllowedAt;
  private long callAllowedAt;
  private long firingUntil;

  /** The age from which an entry of this urgency may go. */
  long sendAt(Urgency urgency) {
    return switch (urgency) {
      case NONE -> Long.MAX_VALUE;
      case LAZY -> lazyAllowedAt;
      case CALL -> Math.min(callAllowedAt, firingUntil);
      case FIRING -> 0;
    };
  }

  void sent(long age) {
    lazyAllowedAt = age + LAZY_GAP_MILLIS;
    long earliest = age - CALL_BURST * CALL_GAP_MILLIS;
    callAllowedAt = Math.min(age, Math.max(callAllowedAt, earliest)) + CALL_GAP_MILLIS;
  }

  void fired(long age) {
    firingUntil = age + FIRING_MEMORY_MILLIS;
  }
}
