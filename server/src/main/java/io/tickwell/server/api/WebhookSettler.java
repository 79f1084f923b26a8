package io.tickwell.server.api;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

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
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Takes the results of webhook requests to their shards' leaders, through a failover too. The limit
 * on holds bounds them, and a hold that is not settled ends by itself.
 */
public final class WebhookSettler implements Settlements, AutoCloseable {
  private static final long PATIENCE_MILLIS = 10_000;

  private static final long CLOSING_MILLIS = 2000;

  private final Leaders leaders;

  /** One for each call in flight, and one until {@link #close}. */
  private final AtomicInteger open = new AtomicInteger(1);

  private final CompletableFuture<Boolean> settled = new CompletableFuture<>();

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
    leave();
    settled.completeOnTimeout(false, CLOSING_MILLIS, MILLISECONDS).join();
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
    open.incrementAndGet();
    leaders
        .anywhere(request.setShard(shard).build(), Deadline.after(PATIENCE_MILLIS, MILLISECONDS))
        .exceptionally(failure -> ShardReply.getDefaultInstance())
        .thenRun(then)
        .thenRun(this::leave);
  }

  private void leave() {
    if (open.decrementAndGet() == 0) {
      settled.complete(true);
    }
  }

  private int shardOf(String token) {
    return leaders.table().shardOf(Token.decode(token).key());
  }
}
