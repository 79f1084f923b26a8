package io.tickwell.it.workers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.stub.ClientCallStreamObserver;
import io.grpc.stub.ClientResponseObserver;
import io.grpc.stub.StreamObserver;
import io.tickwell.it.fixture.Api;
import io.tickwell.it.process.Patience;
import io.tickwell.protocol.Limits;
import io.tickwell.v1.SubscribeRequest;
import io.tickwell.v1.SubscribeResponse;
import io.tickwell.v1.TimerServiceGrpc;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** A worker that asks for the largest window and sends heartbeats, but never reads a firing. */
final class DeafWorker
    implements ClientResponseObserver<SubscribeRequest, SubscribeResponse>, AutoCloseable {
  private final CompletableFuture<Void> opened = new CompletableFuture<>();
  private final ScheduledExecutorService heart = Executors.newSingleThreadScheduledExecutor();
  private final Api connection;

  DeafWorker(String address, String queue) {
    connection = new Api(address);
    int shard = connection.cluster().getShards(0).getId();
    StreamObserver<SubscribeRequest> stream =
        TimerServiceGrpc.newStub(connection.channel()).subscribe(this);
    stream.onNext(
        SubscribeRequest.newBuilder()
            .setOpen(
                SubscribeRequest.Open.newBuilder()
                    .setQueue(queue)
                    .setShard(shard)
                    .setSession(queue.hashCode() & 0xffffffffL))
            .build());
    assertThat(opened).succeedsWithin(Patience.LIMIT);
    stream.onNext(
        SubscribeRequest.newBuilder()
            .setReport(
                SubscribeRequest.Report.newBuilder()
                    .setAttachment(1)
                    .setWindow(Limits.WORKER_WINDOW))
            .build());
    heart.scheduleWithFixedDelay(
        () -> stream.onNext(SubscribeRequest.getDefaultInstance()), 0, 250, MILLISECONDS);
  }

  /** Stops the heartbeats, and leaves the stream open. */
  void fallSilent() {
    heart.shutdownNow();
  }

  @Override
  public void beforeStart(ClientCallStreamObserver<SubscribeRequest> stream) {
    stream.disableAutoRequestWithInitial(1);
  }

  @Override
  public void onNext(SubscribeResponse first) {
    opened.complete(null);
  }

  @Override
  public void onError(Throwable cause) {
    opened.completeExceptionally(cause);
  }

  @Override
  public void onCompleted() {
    opened.cancel(false);
  }

  @Override
  public void close() {
    fallSilent();
    connection.close();
  }
}
