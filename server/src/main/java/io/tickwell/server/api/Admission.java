package io.tickwell.server.api;

import io.grpc.Context;
import io.grpc.ForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServerStreamTracer;
import io.grpc.Status;
import io.tickwell.protocol.Limits;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the memory of calls in progress. A call is charged as its bytes arrive, so a flood is
 * refused before it has been buffered.
 */
public final class Admission extends ServerStreamTracer.Factory implements ServerInterceptor {
  public static final Status OVERLOADED =
      Status.RESOURCE_EXHAUSTED.withDescription("the node is overloaded; try again shortly");

  public static final Status TOO_MANY_FIELDS =
      Status.INVALID_ARGUMENT.withDescription(
          "the request has over %d fields in all, which is the limit"
              .formatted(Limits.MESSAGE_FIELDS));

  private static final int CALL_BYTES = 4096;
  private static final int FIELD_BYTES = 120;

  /**
   * Calls up to this cost have a reserve, so that acks and health checks survive a flood of adds.
   */
  private static final int SMALL_BYTES = 64 * 1024;

  private static final Context.Key<Meter> METER = Context.key("tickwell-admission");

  private final AtomicLong used = new AtomicLong();
  private final long budget;

  public Admission(long budgetBytes) {
    budget = Math.max(budgetBytes, 2 * cost(Limits.MESSAGE_BYTES));
  }

  /** One call's share of the budget. */
  public final class Ticket implements AutoCloseable {
    private long charged;
    private boolean closed;

    /** Raises the charge to this, and returns false if the call must be refused. */
    public synchronized boolean raiseTo(long heapBytes) {
      if (closed) {
        return false;
      }
      long total = used.addAndGet(heapBytes - charged);
      charged = heapBytes;
      return total <= (charged <= SMALL_BYTES ? budget + budget / 4 : budget);
    }

    @Override
    public synchronized void close() {
      used.addAndGet(-charged);
      charged = 0;
      closed = true;
    }
  }

  public Ticket newTicket() {
    return new Ticket();
  }

  /**
   * What a request of this size takes once parsed. Small items swell most, but their count is
   * limited.
   */
  public static long cost(long wireBytes) {
    return CALL_BYTES + 2 * wireBytes + Math.min(10 * wireBytes, Limits.BATCH_BYTES);
  }

  /** The same, once its fields have been counted. */
  public static long cost(long wireBytes, int fields) {
    return CALL_BYTES + 2 * wireBytes + (long) FIELD_BYTES * fields;
  }

  /** Has a service's large requests charged for their fields, before they are parsed. */
  static ServerServiceDefinition guard(ServerServiceDefinition service) {
    return FieldCounter.guard(service, fields -> METER.get().admit(fields));
  }

  /**
   * Has each request of the current stream charged as a call is. Nothing may write to the stream
   * while one is being read.
   *
   * @return what to run once a request is answered
   */
  static Runnable chargeEachRequest() {
    Meter meter = METER.get();
    meter.takesTurns = true;
    return meter::reset;
  }

  @Override
  public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
    return new Meter();
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    Meter meter = METER.get();
    meter.call = call;
    meter.takesTurns = call.getMethodDescriptor().getType() == MethodDescriptor.MethodType.UNARY;
    return new ForwardingServerCallListener.SimpleForwardingServerCallListener<>(
        next.startCall(call, headers)) {
      @Override
      public void onMessage(Q message) {
        if (!meter.refused) {
          super.onMessage(message);
        }
      }

      @Override
      public void onHalfClose() {
        if (!meter.refused) {
          super.onHalfClose();
        }
      }
    };
  }

  /** Runs on the call's network thread, as the services do. */
  private final class Meter extends ServerStreamTracer {
    private final Ticket ticket = new Ticket();
    private @Nullable ServerCall<?, ?> call;
    private volatile long wireBytes;

    /** Whether a request is read only while nothing is being written. */
    private boolean takesTurns;

    private boolean refused;

    @Override
    public Context filterContext(Context context) {
      return context.withValue(METER, this);
    }

    @Override
    public void inboundWireSize(long bytes) {
      long total = wireBytes + bytes;
      wireBytes = total;
      charge(cost(total));
    }

    boolean admit(int fields) {
      if (fields > Limits.MESSAGE_FIELDS) {
        refuse(TOO_MANY_FIELDS);
      }
      charge(cost(wireBytes, fields));
      return !refused;
    }

    void reset() {
      wireBytes = 0;
      ticket.raiseTo(0);
    }

    /** A worker's stream is read one message at a time, which bounds it. */
    private void charge(long heapBytes) {
      if (takesTurns && !ticket.raiseTo(heapBytes)) {
        refuse(OVERLOADED);
      }
    }

    private void refuse(Status status) {
      if (call == null || refused) {
        return;
      }
      refused = true;
      ticket.close();
      if (!takesTurns) {
        // Another thread may be writing to a stream, so gRPC is left to end it.
        throw status.asRuntimeException();
      }
      call.close(status, new Metadata());
    }

    @Override
    public void streamClosed(Status status) {
      ticket.close();
    }
  }
}
