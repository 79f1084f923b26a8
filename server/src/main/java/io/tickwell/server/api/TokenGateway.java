package io.tickwell.server.api;

import com.google.protobuf.Duration;
import io.grpc.Status;
import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.protocol.Checks;
import io.tickwell.protocol.Limits;
import io.tickwell.protocol.Times;
import io.tickwell.v1.AckRequest;
import io.tickwell.v1.ExtendRequest;
import io.tickwell.v1.FailRequest;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Ack, Fail and Extend. Each gives the tokens that were stale, in the order of the request. */
final class TokenGateway {
  private final Leaders leaders;

  TokenGateway(Leaders leaders) {
    this.leaders = leaders;
  }

  /** The hold that a request asks for, where zero means the default. */
  static Duration checkedHold(Duration hold) {
    Checks.hold(hold);
    return Times.millis(hold) == 0 ? Times.toProto(Limits.DEFAULT_HOLD) : hold;
  }

  CompletableFuture<List<String>> ack(AckRequest request, Scope scope) {
    return send(
        request.getTokensList(),
        scope,
        tokens -> ShardRequest.newBuilder().setAck(AckRequest.newBuilder().addAllTokens(tokens)));
  }

  CompletableFuture<List<String>> fail(FailRequest request, Scope scope) {
    Checks.retryAfter(request.getRetryAfter());
    return send(
        request.getTokensList(),
        scope,
        tokens ->
            ShardRequest.newBuilder()
                .setFail(request.toBuilder().clearTokens().addAllTokens(tokens)));
  }

  CompletableFuture<List<String>> extend(ExtendRequest request, Scope scope) {
    Duration hold = checkedHold(request.getHold());
    return send(
        request.getTokensList(),
        scope,
        tokens ->
            ShardRequest.newBuilder()
                .setExtend(ExtendRequest.newBuilder().setHold(hold).addAllTokens(tokens)));
  }

  private CompletableFuture<List<String>> send(
      List<String> tokens, Scope scope, Function<List<String>, ShardRequest.Builder> compose) {
    Checks.batch("tokens", tokens.size(), 0);
    Scatter<String> scatter = new Scatter<>(leaders);
    for (int i = 0; i < tokens.size(); i++) {
      scatter.add(i, Checks.token("tokens", tokens.get(i)).key(), tokens.get(i));
    }
    Set<String> stale = new HashSet<>();
    return scatter
        .send(
            scope,
            compose,
            (places, reply, failure) -> {
              if (reply == null) {
                // Other shards have acted, so this is no clean refusal. Repeating the call is safe.
                throw Status.UNAVAILABLE
                    .withDescription(failure.getDescription())
                    .asRuntimeException();
              }
              stale.addAll(reply.getStaleTokensList());
            })
        .thenApply(unused -> tokens.stream().filter(stale::contains).toList());
  }
}
