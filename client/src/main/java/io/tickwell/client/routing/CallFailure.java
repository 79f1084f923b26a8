package io.tickwell.client.routing;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableSet;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.Status.Code;
import io.grpc.StatusRuntimeException;
import io.tickwell.protocol.Routing;
import org.jspecify.annotations.Nullable;

/** How a routed call failed, with what is known after all of its attempts. */
public final class CallFailure extends StatusRuntimeException {
  private static final long serialVersionUID = 1;
  private static final ImmutableSet<Code> REFUSALS =
      ImmutableSet.of(
          Code.INVALID_ARGUMENT,
          Code.ALREADY_EXISTS,
          Code.NOT_FOUND,
          Code.FAILED_PRECONDITION,
          Code.RESOURCE_EXHAUSTED,
          Code.UNIMPLEMENTED,
          Code.UNAUTHENTICATED,
          Code.PERMISSION_DENIED);

  private final boolean refused;

  CallFailure(Status status, boolean refused) {
    this(status, null, refused);
  }

  private CallFailure(Status status, @Nullable Metadata trailers, boolean refused) {
    super(status, trailers);
    this.refused = refused;
  }

  /** A refusal that waiting will not cure. It keeps its trailer, for a node to pass on. */
  static CallFailure atLimit(Status status, String limit) {
    Metadata trailers = new Metadata();
    trailers.put(Routing.LIMIT, limit);
    return new CallFailure(status, trailers, true);
  }

  /** A failure that a node answered with. */
  public static CallFailure answered(Status status) {
    return new CallFailure(status, REFUSALS.contains(status.getCode()));
  }

  /** A failure after which the call may have acted. */
  public static CallFailure unknown(Status status) {
    return new CallFailure(status, false);
  }

  /** The failure behind whatever a future has wrapped it in. */
  public static CallFailure of(Throwable thrown) {
    for (Throwable cause : Throwables.getCausalChain(thrown)) {
      if (cause instanceof CallFailure failure) {
        return failure;
      }
    }
    return unknown(Status.fromThrowable(thrown));
  }

  /** A failure before anything was sent. */
  public static CallFailure unsent(Status status, String description) {
    return new CallFailure(status.withDescription(description), true);
  }

  /** A call made after {@code close}. */
  public static CallFailure closed() {
    return unsent(Status.CANCELLED, "the client is closed");
  }

  /** Whether the call is known to have changed nothing. */
  public boolean refused() {
    return refused;
  }

  /**
   * The batch that failed may hold thousands of items, and a network thread's stack says little.
   */
  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }
}
