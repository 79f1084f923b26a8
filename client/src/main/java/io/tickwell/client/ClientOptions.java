package io.tickwell.client;

import static com.google.common.base.Preconditions.checkArgument;

import io.tickwell.protocol.Limits;
import java.time.Duration;

/** Immutable settings of a {@link Tickwell} client. */
public final class ClientOptions {
  /** A retry is safe only while the cluster remembers the first answer. */
  private static final Duration LONGEST_DEADLINE = Limits.REQUEST_ID_WINDOW.dividedBy(2);

  private static final ClientOptions DEFAULTS =
      new ClientOptions(Duration.ofSeconds(30), LONGEST_DEADLINE, 100_000, 64 << 20);

  final Duration deadline;
  final Duration connectTimeout;
  final int pendingLimit;
  final long pendingBytes;

  private ClientOptions(
      Duration deadline, Duration connectTimeout, int pendingLimit, long pendingBytes) {
    this.deadline = deadline;
    this.connectTimeout = connectTimeout;
    this.pendingLimit = pendingLimit;
    this.pendingBytes = pendingBytes;
  }

  /** A deadline of 30 seconds, and at most 100,000 pending tasks or 64 MiB. */
  public static ClientOptions defaults() {
    return DEFAULTS;
  }

  /** How long a call may take, waits and retries included. At most 5 minutes. */
  public ClientOptions withDeadline(Duration deadline) {
    return new ClientOptions(
        checked("deadline", deadline), connectTimeout, pendingLimit, pendingBytes);
  }

  /** Fails a call sooner than its deadline while no address has ever answered. */
  public ClientOptions withConnectTimeout(Duration timeout) {
    return new ClientOptions(
        deadline, checked("connect timeout", timeout), pendingLimit, pendingBytes);
  }

  /** How many tasks may await an answer. Further callers wait for room, up to their deadline. */
  public ClientOptions withPendingLimit(int tasks) {
    checkArgument(tasks > 0, "the pending limit must be above zero");
    return new ClientOptions(deadline, connectTimeout, tasks, pendingBytes);
  }

  /** As {@link #withPendingLimit}, for the size of the requests. */
  public ClientOptions withPendingBytes(long bytes) {
    checkArgument(bytes > 0, "the pending bytes must be above zero");
    return new ClientOptions(deadline, connectTimeout, pendingLimit, bytes);
  }

  private static Duration checked(String name, Duration span) {
    checkArgument(
        span.compareTo(Duration.ZERO) > 0 && span.compareTo(LONGEST_DEADLINE) <= 0,
        "the %s must be above zero and at most %s minutes",
        name,
        LONGEST_DEADLINE.toMinutes());
    return span;
  }
}
