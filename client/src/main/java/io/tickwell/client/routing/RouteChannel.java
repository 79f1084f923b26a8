package io.tickwell.client.routing;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.tickwell.protocol.Routing;
import java.util.function.Consumer;

/** Marks calls to a leader as direct, and passes on what a failure says about who leads. */
final class RouteChannel extends Channel {
  private final Channel node;
  private final boolean direct;
  private final Consumer<String> onUnavailable;

  /** The consumer gets the id of the leader that the node named, or an empty string. */
  RouteChannel(Channel node, boolean direct, Consumer<String> onUnavailable) {
    this.node = node;
    this.direct = direct;
    this.onUnavailable = onUnavailable;
  }

  @Override
  public <Q, R> ClientCall<Q, R> newCall(MethodDescriptor<Q, R> method, CallOptions options) {
    return new SimpleForwardingClientCall<>(node.newCall(method, options)) {
      @Override
      public void start(Listener<R> listener, Metadata headers) {
        if (direct) {
          headers.put(Routing.DIRECT, "1");
        }
        super.start(learning(listener), headers);
      }
    };
  }

  @Override
  public String authority() {
    return node.authority();
  }

  private <R> ClientCall.Listener<R> learning(ClientCall.Listener<R> listener) {
    return new SimpleForwardingClientCallListener<>(listener) {
      @Override
      public void onClose(Status status, Metadata trailers) {
        if (status.getCode() == Status.Code.UNAVAILABLE) {
          String leader = trailers.get(Routing.LEADER);
          onUnavailable.accept(leader == null ? "" : leader);
        }
        super.onClose(status, trailers);
      }
    };
  }
}
