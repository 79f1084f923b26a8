package io.tickwell.it.api;

import static io.tickwell.it.process.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Status;
import io.grpc.stub.ClientCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.tickwell.it.fixture.Api;
import io.tickwell.v1.Firing;
import io.tickwell.v1.SubscribeRequest;
import io.tickwell.v1.SubscribeResponse;
import io.tickwell.v1.TimerServiceGrpc;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** One Subscribe stream, driven by hand as the API's comments describe. */
final class HandWorker implements StreamObserver<SubscribeResponse>, AutoCloseable {
  private final BlockingQueue<SubscribeResponse> inbox = new LinkedBlockingQueue<>();
  private final CompletableFuture<Status> end = new CompletableFuture<>();
  private final ClientCallStreamObserver<SubscribeRequest> stream;
  private final Queue<Firing> firings = new ArrayDeque<>();
  private SubscribeResponse.Opened opened;
  private long settles;
  private long confirmed;
  private int heartbeats;

  HandWorker(Api api) {
    stream =
        (ClientCallStreamObserver<SubscribeRequest>)
            TimerServiceGrpc.newStub(api.channel()).subscribe(this);
  }

  void send(SubscribeRequest.Builder request) {
    stream.onNext(request.build());
  }

  static SubscribeRequest.Builder openOf(String queue, int shard, long session) {
    return SubscribeRequest.newBuilder()
        .setOpen(
            SubscribeRequest.Open.newBuilder().setQueue(queue).setShard(shard).setSession(session));
  }

  SubscribeResponse.Opened open(String queue, int shard, long session) {
    send(openOf(queue, shard, session));
    readUntil("Opened", () -> opened != null);
    return opened;
  }

  void report(long attachment, int window, Firing... held) {
    SubscribeRequest.Report.Builder report = SubscribeRequest.Report.newBuilder();
    Stream.of(held).forEach(firing -> report.addTokens(firing.getToken()));
    send(
        SubscribeRequest.newBuilder()
            .setReport(report.setAttachment(attachment).setWindow(window)));
  }

  Firing next() {
    readUntil("a firing", () -> !firings.isEmpty());
    return firings.remove();
  }

  /** Sends a Settle, and waits until it is confirmed. */
  void settle(SubscribeRequest.Settle.Builder settle) {
    send(SubscribeRequest.newBuilder().setSettle(settle.setNumber(++settles)));
    readUntil("confirmation", () -> confirmed >= settles);
  }

  void ack(Firing firing) {
    settle(SubscribeRequest.Settle.newBuilder().addAcks(firing.getToken()));
  }

  void assertOnlyHeartbeatsCome() {
    int enough = heartbeats + 2;
    readUntil("heartbeats", () -> heartbeats >= enough || !firings.isEmpty());
    assertThat(firings).isEmpty();
  }

  Status awaitEnd() {
    await("the stream to end").until(end::isDone);
    return end.join();
  }

  private void readUntil(String what, BooleanSupplier condition) {
    await(what)
        .until(
            () -> {
              for (SubscribeResponse next = inbox.poll(); next != null; next = inbox.poll()) {
                read(next);
              }
              if (condition.getAsBoolean()) {
                return true;
              }
              assertThat(end).as("the stream's end, while awaiting " + what).isNotDone();
              if (opened != null) {
                send(SubscribeRequest.newBuilder());
              }
              return false;
            });
  }

  private void read(SubscribeResponse response) {
    if (response.hasOpened()) {
      opened = response.getOpened();
    }
    if (!response.hasOpened() && response.getFiringsCount() == 0) {
      heartbeats++;
    }
    firings.addAll(response.getFiringsList());
    confirmed = Math.max(confirmed, response.getConfirmed());
  }

  @Override
  public void onNext(SubscribeResponse response) {
    inbox.add(response);
  }

  @Override
  public void onError(Throwable cause) {
    end.complete(Status.fromThrowable(cause));
  }

  @Override
  public void onCompleted() {
    end.complete(Status.OK);
  }

  /** Breaks the stream with no Leave, as a worker that dies would. */
  @Override
  public void close() {
    stream.cancel("the worker is gone", null);
  }
}
