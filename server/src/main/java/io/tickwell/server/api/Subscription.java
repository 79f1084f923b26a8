package io.tickwell.server.api;

import static com.google.common.base.Preconditions.checkArgument;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.tickwell.client.routing.Router;
import io.tickwell.protocol.Checks;
import io.tickwell.server.cluster.Cluster;
import io.tickwell.server.leader.delivery.WorkerStream;
import io.tickwell.server.shard.Epoch;
import io.tickwell.v1.SubscribeRequest;
import io.tickwell.v1.SubscribeResponse;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One Subscribe stream. Its Open decides where the rest goes: to the leader here, or to another
 * node.
 */
final class Subscription implements StreamObserver<SubscribeRequest>, WorkerStream {
  /** Above gRPC's default, so that a burst is not sent a few firings at a time. */
  private static final int WRITE_BUFFER_BYTES = 256 * 1024;

  /** Where a stream's requests go. Each but the first follows a {@link #requestNext}. */
  interface Upstream {
    void receive(SubscribeRequest request);

    void writable();

    void disconnected();
  }

  private final boolean direct = new Scope().isDirect();
  private final ServerCallStreamObserver<SubscribeResponse> worker;
  private final Cluster cluster;
  private final Leaders leaders;
  private final Router router;
  private volatile @Nullable Upstream upstream;
  private boolean closed;

  Subscription(
      ServerCallStreamObserver<SubscribeResponse> worker,
      Cluster cluster,
      Leaders leaders,
      Router router) {
    this.worker = worker;
    this.cluster = cluster;
    this.leaders = leaders;
    this.router = router;
  }

  Subscription start() {
    worker.disableAutoRequest();
    worker.setOnReadyThreshold(WRITE_BUFFER_BYTES);
    worker.setOnReadyHandler(() -> tell(Upstream::writable));
    worker.setOnCancelHandler(() -> close(Status.CANCELLED.asRuntimeException()));
    worker.request(1);
    return this;
  }

  @Override
  public void onNext(SubscribeRequest request) {
    try {
      Checks.subscribe(request);
      Upstream current = upstream;
      if (current != null) {
        current.receive(request);
      } else {
        checkArgument(request.hasOpen(), "a stream starts with an Open");
        open(request);
      }
    } catch (IllegalArgumentException e) {
      close(Scope.invalid(e).asRuntimeException());
    }
  }

  @Override
  public void onError(Throwable cause) {
    close(Status.CANCELLED.asRuntimeException());
  }

  /**
   * The worker may still be waiting for confirmations. If it has gone, its silence ends the stream.
   */
  @Override
  public void onCompleted() {
    if (upstream == null) {
      close(null);
    }
  }

  @Override
  public synchronized void send(SubscribeResponse response) {
    if (!closed) {
      worker.onNext(response);
    }
  }

  @Override
  public boolean isWritable() {
    return worker.isReady();
  }

  @Override
  public void requestNext() {
    worker.request(1);
  }

  @Override
  public void end(Ending ending, String reason) {
    Status status =
        switch (ending) {
          case LEFT -> Status.OK;
          case REOPEN -> Status.UNAVAILABLE;
          case INVALID -> Status.INVALID_ARGUMENT;
          case OVER_LIMIT -> Status.RESOURCE_EXHAUSTED;
        };
    close(status.isOk() ? null : status.withDescription(reason).asRuntimeException());
  }

  /** Ends the stream, with OK if there is no failure. */
  void close(@Nullable StatusRuntimeException failure) {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      if (failure == null) {
        worker.onCompleted();
      } else {
        worker.onError(failure);
      }
    }
    tell(Upstream::disconnected);
  }

  private void open(SubscribeRequest request) {
    int shard = request.getOpen().getShard();
    checkArgument(
        cluster.table().ids().contains(shard), "open.shard is not a shard of this cluster");
    Epoch epoch = cluster.epoch(shard);
    if (epoch != null) {
      upstream = new Local(epoch, this);
      epoch.open(this, request.getOpen());
    } else if (direct) {
      close(leaders.notLeader(shard));
    } else {
      StreamRelay relay = new StreamRelay(this);
      upstream = relay;
      relay.start(router, shard, request);
    }
  }

  private void tell(Consumer<Upstream> event) {
    Upstream current = upstream;
    if (current != null) {
      event.accept(current);
    }
  }

  private record Local(Epoch epoch, WorkerStream stream) implements Upstream {
    @Override
    public void receive(SubscribeRequest request) {
      epoch.receive(stream, request);
    }

    @Override
    public void writable() {
      epoch.writable(stream);
    }

    @Override
    public void disconnected() {
      epoch.disconnected(stream);
    }
  }
}
