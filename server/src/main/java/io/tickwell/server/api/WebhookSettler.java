package io.tickwell.server.api;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Sets;
import io.grpc.Deadline;
import io.tickwell.peer.v1.ShardReply;
import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.protocol.Limits;
import io.tickwell.protocol.Token;
import io.tickwell.server.webhook.Settlements;
import io.tickwell.v1.AckRequest;
import io.tickwell.v1.FailRequest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Takes the results of webhook requests to their shards' leaders, through a failover too. The limit
 * on holds bounds them, and a hold that is not settled ends by itself.
 */
public final class WebhookSettler implements Settlements, AutoCloseable {
  private static final long PATIENCE_MILLIS = 10_000;

  private static final long CLOSING_MILLIS = 2000;

  private final Leaders leaders;
  private final Set<CompletableFuture<?>> calls =
      Collections.synchronizedSet(Sets.newIdentityHashSet());

  /** By shard, while it has a call in flight: the acks that wait for the next. */
  private final Map<Integer, Deque<String>> waiting = new HashMap<>();

  public WebhookSettler(Leaders leaders) {
    this.leaders = leaders;
  }

  @Override
  public void ack(String token) {
    int shard = shardOf(token);
    synchronized (waiting) {
      Deque<String> acks = waiting.get(shard);
      if (acks != null) {
        acks.add(token);
        return;
      }
      waiting.put(shard, new ArrayDeque<>());
    }
    sendAcks(shard, List.of(token));
  }

  @Override
  public void fail(FailRequest request) {
    send(shardOf(request.getTokens(0)), ShardRequest.newBuilder().setFail(request), () -> {});
  }

  /** Gives the last results a moment to arrive, or their requests would be sent again. */
  @Override
  public void close() {
    CompletableFuture<Object> late =
        new CompletableFuture<>().completeOnTimeout(this, CLOSING_MILLIS, MILLISECONDS);
    while (!calls.isEmpty() && !late.isDone()) {
      CompletableFuture.anyOf(
              late, CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new)))
          .join();
    }
  }

  private void sendAcks(int shard, List<String> tokens) {
    send(
        shard,
        ShardRequest.newBuilder().setAck(AckRequest.newBuilder().addAllTokens(tokens)),
        () -> sendWaiting(shard));
  }

  private void sendWaiting(int shard) {
    List<String> tokens = new ArrayList<>();
    synchronized (waiting) {
      Deque<String> acks = requireNonNull(waiting.get(shard));
      if (acks.isEmpty()) {
        waiting.remove(shard);
        return;
      }
      while (!acks.isEmpty() && tokens.size() < Limits.BATCH_ITEMS / 2) {
        tokens.add(acks.remove());
      }
    }
    sendAcks(shard, tokens);
  }

  private void send(int shard, ShardRequest.Builder request, Runnable then) {
    CompletableFuture<Void> call =
        leaders
            .anywhere(
                request.setShard(shard).build(), Deadline.after(PATIENCE_MILLIS, MILLISECONDS))
            .exceptionally(failure -> ShardReply.getDefaultInstance())
            .thenRun(then);
    calls.add(call);
    call.thenRun(() -> calls.remove(call));
  }

  private int shardOf(String token) {
    return leaders.table().shardOf(Token.decode(token).key());
  }
}
