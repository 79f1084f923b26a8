package io.tickwell.client;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import io.grpc.Deadline;
import io.grpc.MethodDescriptor;
import io.tickwell.client.Calls.Call;
import io.tickwell.client.Calls.Effect;
import io.tickwell.client.routing.CallFailure;
import io.tickwell.client.routing.Router;
import io.tickwell.protocol.Checks;
import io.tickwell.protocol.Limits;
import io.tickwell.protocol.TaskKey;
import io.tickwell.protocol.Times;
import io.tickwell.v1.AckRequest;
import io.tickwell.v1.AckResponse;
import io.tickwell.v1.ExtendRequest;
import io.tickwell.v1.ExtendResponse;
import io.tickwell.v1.FailRequest;
import io.tickwell.v1.FailResponse;
import io.tickwell.v1.PullRequest;
import io.tickwell.v1.TimerServiceGrpc;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The calls that pull firings from a queue, and settle them. */
final class PullCalls {
  /** This many of the longest tokens stay under the limit on a batch's bytes. */
  private static final int TOKENS_PER_CALL = 5000;

  private final String queue;
  private final Calls calls;
  private final Router router;

  PullCalls(String queue, Calls calls, Router router) {
    this.queue = queue;
    this.calls = calls;
    this.router = router;
  }

  Call<?, List<Firing>> pull(int maxTasks, Duration wait, Duration hold) {
    PullRequest request =
        PullRequest.newBuilder()
            .setQueue(queue)
            .setMaxTasks(maxTasks)
            .setWait(Times.toProto(wait))
            .setHold(Times.toProto(hold))
            .build();
    return calls.of(
        Effect.POLLS,
        deadline -> {
          checkArgument(
              maxTasks > 0 && maxTasks <= Limits.BATCH_ITEMS,
              "max_tasks must be from 1 to %s",
              Limits.BATCH_ITEMS);
          Checks.pullWait(request.getWait());
          Checks.hold(request.getHold());
          Deadline afterWait = deadline.offset(wait.toNanos(), NANOSECONDS);
          return router.call(Router.ANY_NODE, TimerServiceGrpc.getPullMethod(), request, afterWait);
        },
        response -> response.getFiringsList().stream().map(Firing::new).toList());
  }

  Call<?, List<Firing>> ack(List<Firing> firings) {
    return settle(
        firings,
        () -> {},
        TimerServiceGrpc.getAckMethod(),
        tokens -> AckRequest.newBuilder().addAllTokens(tokens).build(),
        AckResponse::getStaleTokensList);
  }

  Call<?, List<Firing>> fail(List<Firing> firings, String reason, @Nullable Duration retryAfter) {
    FailRequest.Builder request = FailRequest.newBuilder();
    if (retryAfter != null) {
      request.setRetryAfter(Times.toProto(retryAfter));
    }
    return sendFail(firings, reason, request);
  }

  Call<?, List<Firing>> giveUp(List<Firing> firings, String reason) {
    return sendFail(firings, reason, FailRequest.newBuilder().setGiveUp(true));
  }

  private Call<?, List<Firing>> sendFail(
      List<Firing> firings, String reason, FailRequest.Builder how) {
    FailRequest request = how.setReason(Ascii.truncate(reason, Limits.REASON_LENGTH, "")).build();
    return settle(
        firings,
        () -> Checks.retryAfter(request.getRetryAfter()),
        TimerServiceGrpc.getFailMethod(),
        tokens -> request.toBuilder().addAllTokens(tokens).build(),
        FailResponse::getStaleTokensList);
  }

  Call<?, List<Firing>> extend(List<Firing> firings, Duration hold) {
    ExtendRequest request = ExtendRequest.newBuilder().setHold(Times.toProto(hold)).build();
    return settle(
        firings,
        () -> Checks.hold(request.getHold()),
        TimerServiceGrpc.getExtendMethod(),
        tokens -> request.toBuilder().addAllTokens(tokens).build(),
        ExtendResponse::getStaleTokensList);
  }

  /** Sends each shard its tokens, and answers with the stale firings. */
  private <Q, R> Call<?, List<Firing>> settle(
      List<Firing> list,
      Runnable check,
      MethodDescriptor<Q, R> method,
      Function<List<String>, Q> request,
      Function<R, List<String>> staleTokens) {
    List<Firing> firings = List.copyOf(list);
    List<String> tokens = Lists.transform(firings, firing -> firing.proto().getToken());
    return calls.of(
        Effect.CHANGES,
        deadline -> {
          check.run();
          return toShards(
              tokens,
              deadline,
              (shard, part) -> router.call(shard, method, request.apply(part), deadline));
        },
        responses -> {
          Set<String> stale = new HashSet<>();
          responses.forEach(response -> stale.addAll(staleTokens.apply(response)));
          return firings.stream().filter(f -> stale.contains(f.proto().getToken())).toList();
        });
  }

  private <R> CompletableFuture<List<R>> toShards(
      List<String> tokens,
      Deadline deadline,
      BiFunction<Integer, List<String>, CompletableFuture<R>> send) {
    if (tokens.isEmpty()) {
      return completedFuture(List.of());
    }
    List<TaskKey> keys = tokens.stream().map(text -> Checks.token("firings", text).key()).toList();
    return router
        .awaitRing(deadline)
        .thenCompose(
            ring -> {
              Map<Integer, List<String>> byShard = new HashMap<>();
              for (int i = 0; i < keys.size(); i++) {
                byShard
                    .computeIfAbsent(ring.shardOf(keys.get(i)), unused -> new ArrayList<>())
                    .add(tokens.get(i));
              }
              List<CompletableFuture<R>> parts = new ArrayList<>();
              byShard.forEach(
                  (shard, own) ->
                      Lists.partition(own, TOKENS_PER_CALL)
                          .forEach(part -> parts.add(send.apply(shard, part))));
              return all(parts);
            });
  }

  private static <R> CompletableFuture<List<R>> all(List<CompletableFuture<R>> parts) {
    return CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new))
        .handle(
            (done, failure) -> {
              if (failure != null) {
                // One part's refusal says nothing about the others.
                throw parts.size() == 1
                    ? CallFailure.of(failure)
                    : CallFailure.unknown(CallFailure.of(failure).getStatus());
              }
              return parts.stream().map(CompletableFuture::join).toList();
            });
  }
}
