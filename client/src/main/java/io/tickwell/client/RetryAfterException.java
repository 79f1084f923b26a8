package io.tickwell.client;

import io.tickwell.protocol.Checks;
import io.tickwell.protocol.Times;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Handler} throws this to have its task come again after a delay, in place of the queue's
 * back-off. It spends an attempt, and the reason becomes the task's last error.
 */
public class RetryAfterException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Duration delay;

  public RetryAfterException(Duration delay, String reason) {
    this(delay, reason, null);
  }

  /**
   * A negative delay, as until a time that has just passed, counts as zero.
   *
   * @throws IllegalArgumentException if the delay is more than 100 years
   */
  public RetryAfterException(Duration delay, String reason, @Nullable Throwable cause) {
    super(reason, cause);
    this.delay = delay.isNegative() ? Duration.ZERO : delay;
    Checks.retryAfter(Times.toProto(this.delay));
  }

  /** How long until the next attempt. */
  public final Duration delay() {
    return delay;
  }
}
