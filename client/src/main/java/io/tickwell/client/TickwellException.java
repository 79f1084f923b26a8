package io.tickwell.client;

import io.grpc.Status;
import org.jspecify.annotations.Nullable;

/** A failed call. Either it was {@linkplain #refused refused}, or its outcome is unknown. */
public class TickwellException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Status.Code code;
  private final boolean refused;

  /** Public so that tests of an application can make one. */
  public TickwellException(
      Status.Code code, boolean refused, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
    this.refused = refused;
  }

  /** The gRPC status code. */
  public Status.Code code() {
    return code;
  }

  /** Whether the call is known to have changed nothing. */
  public boolean refused() {
    return refused;
  }

  /** Whether the call may have taken effect, or still may. The opposite of {@link #refused}. */
  public boolean outcomeUnknown() {
    return !refused;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
