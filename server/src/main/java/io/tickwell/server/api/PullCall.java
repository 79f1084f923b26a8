package io.tickwell.server.api;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.Deadline;
import io.grpc.Status;
import io.tickwell.peer.v1.ShardReply;
import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.protocol.Checks;
import io.tickwell.protocol.Limits;
import io.tickwell.protocol.Times;
import io.tickwell.v1.PullRequest;
import io.tickwell.v1.PullResponse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * One Pull. It asks the shards in turn, so that it never takes more than it was asked for. If none
 * has a task, it watches them all, and asks again starting with the first to have one.
 */
final class PullCall {
  /** A shard with no leader holds up the others' tasks no longer than this. */
  private static final long SHARD_PATIENCE_MILLIS = 3000;

  private final CompletableFuture<PullResponse> result = new CompletableFuture<>();
  private final PullResponse.Builder response = PullResponse.newBuilder();
  private final Leaders leaders;
  private final Scope scope;
  private final List<Integer> shards;
  private final ShardRequest.Pull.Builder wanted;
  private final Deadline waitEnd;
  private int failures;

  PullCall(Leaders leaders, PullRequest request, Scope scope) {
    Checks.queue(request.getQueue());
    Checks.maxTasks(request.getMaxTasks());
    Checks.pullWait(request.getWait());
    this.leaders = leaders;
    this.scope = scope;
    shards = new ArrayList<>(leaders.table().ids());
    wanted =
        ShardRequest.Pull.newBuilder()
            .setQueue(request.getQueue())
            .setMaxTasks(Math.max(1, request.getMaxTasks()))
            .setMaxBytes(Limits.BATCH_BYTES)
            .setHoldMillis(Times.millis(TokenGateway.checkedHold(request.getHold())));
    waitEnd =
        Deadline.after(
            Math.min(Times.millis(request.getWait()), scope.remainingMillis()), MILLISECONDS);
  }

  CompletableFuture<PullResponse> start() {
    scope.own(result);
    askAll(ThreadLocalRandom.current().nextInt(shards.size()));
    return result;
  }

  private void askAll(int first) {
    Collections.rotate(shards, -first);
    failures = 0;
    ask(0);
  }

  private void ask(int turn) {
    ShardRequest request =
        ShardRequest.newBuilder().setShard(shards.get(turn)).setPull(wanted).build();
    Deadline deadline =
        scope.deadline().minimum(Deadline.after(SHARD_PATIENCE_MILLIS, MILLISECONDS));
    scope
        .own(leaders.anywhere(request, deadline))
        .whenComplete((reply, failure) -> answered(turn, reply, failure));
  }

  private void answered(int turn, @Nullable ShardReply reply, @Nullable Throwable failure) {
    if (reply != null) {
      response.addAllFirings(reply.getFiringsList());
      wanted.setMaxTasks(wanted.getMaxTasks() - reply.getFiringsCount());
      wanted.setMaxBytes(Math.max(0, wanted.getMaxBytes() - reply.getSerializedSize()));
    }
    if (result.isDone()) {
      return;
    }
    if (reply != null && reply.hasRefusal() && response.getFiringsCount() == 0) {
      result.completeExceptionally(Verdicts.exception(reply.getRefusal()));
    } else if (failure != null && ++failures == shards.size()) {
      result.completeExceptionally(failure);
    } else if (turn + 1 < shards.size() && wanted.getMaxTasks() > 0) {
      ask(turn + 1);
    } else if (response.getFiringsCount() > 0 || waitEnd.isExpired()) {
      result.complete(response.build());
    } else {
      watch();
    }
  }

  private void watch() {
    long millis = waitEnd.timeRemaining(MILLISECONDS) + 1;
    CompletableFuture<Integer> first =
        scope.own(new CompletableFuture<Integer>().completeOnTimeout(-1, millis, MILLISECONDS));
    for (int turn = 0; turn < shards.size(); turn++) {
      int watched = turn;
      ShardRequest request =
          ShardRequest.newBuilder()
              .setShard(shards.get(turn))
              .setWatch(
                  ShardRequest.Watch.newBuilder().setQueue(wanted.getQueue()).setWaitMillis(millis))
              .build();
      CompletableFuture<ShardReply> watch = leaders.anywhere(request, waitEnd.offset(1, SECONDS));
      first.whenComplete((unused, failure) -> watch.cancel(false));
      watch.whenComplete(
          (reply, failure) -> {
            if (failure == null) {
              first.complete(watched);
            } else if (Status.fromThrowable(failure).getCode() == Status.Code.RESOURCE_EXHAUSTED) {
              first.completeExceptionally(failure);
            }
          });
    }
    first.whenComplete(
        (turn, failure) -> {
          if (failure != null) {
            result.completeExceptionally(failure);
          } else if (turn < 0) {
            result.complete(response.build());
          } else {
            askAll(turn);
          }
        });
  }
}
