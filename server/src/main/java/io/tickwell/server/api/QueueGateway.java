package io.tickwell.server.api;

import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Iterables;
import io.grpc.Deadline;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.tickwell.peer.v1.ShardReply;
import io.tickwell.peer.v1.ShardReply.QueueCounts;
import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.protocol.Checks;
import io.tickwell.protocol.Limits;
import io.tickwell.protocol.Times;
import io.tickwell.server.leader.control.Updates;
import io.tickwell.server.webhook.WebhookSender;
import io.tickwell.stored.v1.ChangeResult;
import io.tickwell.stored.v1.Position;
import io.tickwell.v1.DeleteQueueRequest;
import io.tickwell.v1.DeleteQueueResponse;
import io.tickwell.v1.GetQueueRequest;
import io.tickwell.v1.GetQueueResponse;
import io.tickwell.v1.ListQueuesRequest;
import io.tickwell.v1.ListQueuesResponse;
import io.tickwell.v1.PurgeQueueRequest;
import io.tickwell.v1.PurgeQueueResponse;
import io.tickwell.v1.RetryDeadTasksRequest;
import io.tickwell.v1.RetryDeadTasksResponse;
import io.tickwell.v1.UpdateQueueRequest;
import io.tickwell.v1.UpdateQueueResponse;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The calls on whole queues, each of which involves every shard. */
record QueueGateway(Leaders leaders, WebhookSender webhooks) {
  CompletableFuture<GetQueueResponse> get(GetQueueRequest request, Scope scope) {
    Checks.queue(request.getQueue());
    return leaders
        .everywhere(ShardRequest.newBuilder().setCountQueue(request.getQueue()), scope)
        .thenApply(
            replies -> sums(replies).findFirst().orElseThrow(() -> notFound(request.getQueue())));
  }

  CompletableFuture<ListQueuesResponse> list(ListQueuesRequest request, Scope scope) {
    Checks.atMost("page_size", request.getPageSize(), Limits.QUEUES_PER_PAGE);
    int size = request.getPageSize() == 0 ? Limits.DEFAULT_PAGE_SIZE : request.getPageSize();
    String after = PageTokens.decode(request.getPageToken(), "").getId();
    return leaders
        .everywhere(
            ShardRequest.newBuilder()
                .setListQueues(
                    ShardRequest.ListQueues.newBuilder().setAfter(after).setLimit(size + 1)),
            scope)
        .thenApply(
            replies -> {
              List<GetQueueResponse> queues = sums(replies).limit(size + 1L).toList();
              ListQueuesResponse.Builder page =
                  ListQueuesResponse.newBuilder().addAllQueues(Iterables.limit(queues, size));
              if (queues.size() > size) {
                page.setNextPageToken(
                    PageTokens.encode(
                        Position.newBuilder().setId(queues.get(size - 1).getQueue()).build(), ""));
              }
              return page.build();
            });
  }

  CompletableFuture<UpdateQueueResponse> update(UpdateQueueRequest request, Scope scope) {
    Checks.queue(request.getQueue());
    List<String> paths = Updates.paths(request);
    String url = request.getSettings().getWebhook().getUrl();
    boolean setsUrl =
        !url.isEmpty() && (paths.contains("webhook") || paths.contains("webhook.url"));
    ShardRequest.Propose.Builder proposal =
        proposal(request.getQueue(), request.getRequestId()).setUpdate(request);
    return (setsUrl ? webhooks.requireAllowed(url) : CompletableFuture.<Void>completedFuture(null))
        .thenCompose(allowed -> change(proposal, scope))
        .thenApply(
            result ->
                UpdateQueueResponse.newBuilder()
                    .setQueue(request.getQueue())
                    .setSettings(result.getSettings())
                    .build());
  }

  CompletableFuture<PurgeQueueResponse> purge(PurgeQueueRequest request, Scope scope) {
    CompletableFuture<Long> removed =
        request.getDeadOnly()
            ? clearDead(request.getQueue(), false, request.getRequestId(), scope)
            : remove(proposal(request.getQueue(), request.getRequestId()).setPurge(true), scope);
    return removed.thenApply(count -> PurgeQueueResponse.newBuilder().setRemoved(count).build());
  }

  CompletableFuture<DeleteQueueResponse> delete(DeleteQueueRequest request, Scope scope) {
    return remove(proposal(request.getQueue(), request.getRequestId()).setDelete(true), scope)
        .thenApply(count -> DeleteQueueResponse.newBuilder().setRemoved(count).build());
  }

  CompletableFuture<RetryDeadTasksResponse> retryDead(RetryDeadTasksRequest request, Scope scope) {
    return clearDead(request.getQueue(), true, request.getRequestId(), scope)
        .thenApply(count -> RetryDeadTasksResponse.newBuilder().setRetried(count).build());
  }

  private CompletableFuture<Long> clearDead(
      String queue, boolean retry, String requestId, Scope scope) {
    Checks.queue(queue);
    ShardRequest.ClearDead.Builder call =
        ShardRequest.ClearDead.newBuilder()
            .setQueue(queue)
            .setRetry(retry)
            .setRequestId(TaskGateway.checkedOrNew(requestId));
    return get(GetQueueRequest.newBuilder().setQueue(queue).build(), scope)
        .thenCompose(
            found -> leaders.everywhere(ShardRequest.newBuilder().setClearDead(call), scope))
        .thenApply(replies -> replies.stream().mapToLong(ShardReply::getCleared).sum());
  }

  private CompletableFuture<Long> remove(ShardRequest.Propose.Builder proposal, Scope scope) {
    return change(proposal, scope)
        .thenApply(
            result -> {
              if (!result.getQueueExisted()) {
                throw notFound(proposal.getQueue());
              }
              return result.getRemoved();
            });
  }

  private CompletableFuture<ChangeResult> change(
      ShardRequest.Propose.Builder proposal, Scope scope) {
    ShardRequest request =
        ShardRequest.newBuilder().setShard(leaders.firstShard()).setPropose(proposal).build();
    Deadline deadline = scope.deadline();
    Status late =
        Status.UNAVAILABLE.withDescription(
            "not every shard obeyed in time; a change that has begun will be completed");
    CompletableFuture<ShardReply> reply = scope.own(leaders.anywhere(request, deadline));
    return reply
        .orTimeout(deadline.timeRemaining(MILLISECONDS), MILLISECONDS)
        .exceptionallyCompose(
            failure ->
                failedFuture(
                    failure instanceof TimeoutException ? late.asRuntimeException() : failure))
        .thenApply(answer -> Verdicts.unlessRefused(answer).getChange());
  }

  private static ShardRequest.Propose.Builder proposal(String queue, String requestId) {
    Checks.queue(queue);
    return ShardRequest.Propose.newBuilder()
        .setQueue(queue)
        .setRequestId(TaskGateway.checkedOrNew(requestId));
  }

  /** By name. */
  private static Stream<GetQueueResponse> sums(List<ShardReply> replies) {
    return replies.stream()
        .flatMap(reply -> reply.getCountsList().stream())
        .collect(Collectors.groupingBy(QueueCounts::getQueue, TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(QueueGateway::sum);
  }

  private static GetQueueResponse sum(List<QueueCounts> shards) {
    QueueCounts newest =
        Collections.max(shards, Comparator.comparingLong(QueueCounts::getSettingsVersion));
    long oldestMillis =
        shards.stream().mapToLong(QueueCounts::getOldestOverdueMillis).max().orElse(0);
    return GetQueueResponse.newBuilder()
        .setQueue(newest.getQueue())
        .setSettings(newest.getSettings())
        .setScheduled(shards.stream().mapToLong(QueueCounts::getScheduled).sum())
        .setFiring(shards.stream().mapToLong(QueueCounts::getFiring).sum())
        .setDead(shards.stream().mapToLong(QueueCounts::getDead).sum())
        .setOldestOverdue(Times.toProto(Duration.ofMillis(oldestMillis)))
        .build();
  }

  private static StatusRuntimeException notFound(String queue) {
    return Status.NOT_FOUND
        .withDescription("queue %s has never been used, or has been deleted".formatted(queue))
        .asRuntimeException();
  }
}
