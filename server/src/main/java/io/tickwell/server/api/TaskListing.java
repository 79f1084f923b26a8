package io.tickwell.server.api;

import io.tickwell.peer.v1.ShardReply;
import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.protocol.Checks;
import io.tickwell.protocol.Limits;
import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.IndexLane;
import io.tickwell.server.leader.tasks.Positions;
import io.tickwell.stored.v1.Position;
import io.tickwell.v1.ListTasksRequest;
import io.tickwell.v1.ListTasksResponse;
import io.tickwell.v1.Task;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One page of a queue's tasks, merged from a page of each shard's. */
final class TaskListing {
  private record Item(IndexEntry place, ShardReply.Listed listed) {}

  private final ListTasksRequest request;
  private final String name;
  private final Position from;

  TaskListing(ListTasksRequest given) {
    Checks.list(given);
    name = given.getQueue() + "/" + given.getStateValue();
    from = PageTokens.decode(given.getPageToken(), name);
    request =
        given.toBuilder()
            .clearPageToken()
            .setPageSize(given.getPageSize() == 0 ? Limits.DEFAULT_PAGE_SIZE : given.getPageSize())
            .build();
  }

  CompletableFuture<ListTasksResponse> read(Leaders leaders, Scope scope) {
    return leaders
        .everywhere(
            ShardRequest.newBuilder()
                .setList(ShardRequest.List.newBuilder().setRequest(request).setFrom(from)),
            scope)
        .thenApply(this::merge);
  }

  private ListTasksResponse merge(List<ShardReply> replies) {
    // Beyond this, some shard's tasks are missing.
    IndexEntry next =
        replies.stream()
            .filter(ShardReply::hasNext)
            .map(reply -> place(reply.getNext()))
            .min(Comparator.naturalOrder())
            .orElse(null);
    List<Item> items =
        replies.stream()
            .flatMap(reply -> reply.getListedList().stream())
            .map(
                listed ->
                    new Item(
                        place(
                            Position.newBuilder()
                                .setTime(listed.getVerdict().getDueTime())
                                .setId(listed.getId())
                                .build()),
                        listed))
            .sorted(Comparator.comparing(Item::place))
            .toList();
    ListTasksResponse.Builder page = ListTasksResponse.newBuilder();
    int bytes = 0;
    for (Item item : items) {
      if (next != null && item.place().compareTo(next) >= 0) {
        break;
      }
      Task task =
          Verdicts.task(request.getQueue(), item.listed().getId(), item.listed().getVerdict());
      bytes += task.getSerializedSize();
      if (page.getTasksCount() == request.getPageSize() || bytes > Limits.PAGE_BYTES) {
        next = item.place();
        break;
      }
      page.addTasks(task);
    }
    return page.setNextPageToken(next == null ? "" : PageTokens.encode(Positions.of(next), name))
        .build();
  }

  private IndexEntry place(Position position) {
    return Positions.entry(IndexLane.PENDING, request.getQueue(), position);
  }
}
