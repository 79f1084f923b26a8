package io.tickwell.server.api;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.MoreExecutors;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.Metadata;
import io.grpc.Status;
import io.tickwell.client.routing.Route;
import io.tickwell.client.routing.Router;
import io.tickwell.server.leader.delivery.WorkerStream;
import io.tickwell.v1.SubscribeRequest;
import io.tickwell.v1.SubscribeResponse;
import io.tickwell.v1.TimerServiceGrpc;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Passes a worker's stream to the leader on another node, at the pace of the slower end. It never
 * reconnects: only the worker knows what to report to a new leader.
 */
final class StreamRelay extends ClientCall.Listener<SubscribeResponse>
    implements Subscription.Upstream {
  private final Subscription worker;
  private final Executor serial = MoreExecutors.newSequentialExecutor(directExecutor());
  private @Nullable ClientCall<SubscribeRequest, SubscribeResponse> leader;
  private boolean owedRequest;
  private boolean owedResponse;
  private boolean ended;

  StreamRelay(Subscription worker) {
    this.worker = worker;
  }

  void start(Router router, int shard, SubscribeRequest open) {
    Route known = router.route(shard);
    if (known != null) {
      // The worker may be here because that leader has fallen silent. Asking has the router check.
      router.isSuperseded(shard, known);
    }
    router
        .leaderChannel(shard, Deadline.after(Scope.PATIENCE_MILLIS, MILLISECONDS))
        .whenComplete(
            (channel, failure) -> {
              if (failure == null) {
                serial.execute(() -> Context.ROOT.run(() -> connect(channel, open)));
              } else {
                worker.end(WorkerStream.Ending.REOPEN, "shard %d has no leader".formatted(shard));
              }
            });
  }

  @Override
  public void receive(SubscribeRequest request) {
    inTurn(
        call -> {
          call.sendMessage(request);
          owedRequest = true;
        });
  }

  @Override
  public void writable() {
    inTurn(call -> {});
  }

  @Override
  public void disconnected() {
    serial.execute(
        () -> {
          ended = true;
          if (leader != null) {
            leader.cancel("the worker left", null);
          }
        });
  }

  @Override
  public void onReady() {
    writable();
  }

  @Override
  public void onMessage(SubscribeResponse response) {
    worker.send(response);
    inTurn(call -> owedResponse = true);
  }

  @Override
  public void onClose(Status status, Metadata trailers) {
    Status passed = status.getCode() == Status.Code.CANCELLED ? Status.UNAVAILABLE : status;
    worker.close(status.isOk() ? null : passed.asRuntimeException());
  }

  private void connect(Channel channel, SubscribeRequest open) {
    if (!ended) {
      leader = channel.newCall(TimerServiceGrpc.getSubscribeMethod(), CallOptions.DEFAULT);
      leader.start(this, new Metadata());
      leader.request(1);
      receive(open);
    }
  }

  /** Acts on the leader's call, then asks each end for a message if the other can take it. */
  private void inTurn(Consumer<ClientCall<SubscribeRequest, SubscribeResponse>> action) {
    serial.execute(
        () -> {
          ClientCall<SubscribeRequest, SubscribeResponse> call = leader;
          if (call == null || ended) {
            return;
          }
          action.accept(call);
          if (owedRequest && call.isReady()) {
            owedRequest = false;
            worker.requestNext();
          }
          if (owedResponse && worker.isWritable()) {
            owedResponse = false;
            call.request(1);
          }
        });
  }
}
