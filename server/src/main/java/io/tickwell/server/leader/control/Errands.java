package io.tickwell.server.leader.control;

import com.google.common.collect.Lists;
import io.tickwell.peer.v1.Round;
import io.tickwell.peer.v1.ShardReply;
import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.stored.v1.ChangeResult;
import io.tickwell.stored.v1.QueueChange;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * What one leader asks of all the shards, itself among them. A failure needs no more, since the
 * leader asks again.
 *
 * @param shards their ids, in ring order
 * @param messenger takes a request to its shard's leader, and gives up after a second or so
 */
public record Errands(
    List<Integer> shards, Function<ShardRequest, CompletableFuture<ShardReply>> messenger) {
  /** Has every shard obey the change, and then tells the first shard that they do. */
  void spread(QueueChange change) {
    askAll(
        ShardRequest.newBuilder().setObey(change),
        replies -> {
          List<ChangeResult> results = Lists.transform(replies, ShardReply::getChange);
          if (results.stream().allMatch(result -> result.getVersion() == change.getVersion())) {
            send(
                shards.get(0),
                ShardRequest.newBuilder()
                    .setConclude(
                        ChangeResult.newBuilder()
                            .setVersion(change.getVersion())
                            .setQueueExisted(
                                results.stream().anyMatch(ChangeResult::getQueueExisted))
                            .setRemoved(
                                results.stream().mapToLong(ChangeResult::getRemoved).sum())));
          }
        });
  }

  /** Recalls every shard's allowance, and grants new ones. */
  void share(Round round) {
    askAll(
        ShardRequest.newBuilder().setRecall(round),
        replies -> {
          List<ShardReply.Need> needs = Lists.transform(replies, ShardReply::getNeed);
          Allocation allocation =
              replies.stream().allMatch(ShardReply::hasNeed)
                  ? Allocation.of(round.getSize(), needs)
                  : Allocation.unchanged(needs);
          // A batch that waits may need less room than it says, so only use refuses an add.
          boolean contended =
              round.getLimit() == Round.Limit.PENDING ? allocation.full() : allocation.contended();
          for (int place = 0; place < replies.size(); place++) {
            if (replies.get(place).hasNeed()) {
              send(
                  shards.get(place),
                  ShardRequest.newBuilder()
                      .setGrant(
                          ShardRequest.Grant.newBuilder()
                              .setRound(round)
                              .setAllowance(allocation.allowances().get(place))
                              .setContended(contended)));
            }
          }
        });
  }

  /** A shard that does not answer has an empty reply. The action runs on any thread. */
  private void askAll(ShardRequest.Builder request, Consumer<List<ShardReply>> action) {
    List<CompletableFuture<ShardReply>> replies =
        shards.stream()
            .map(
                shard ->
                    send(shard, request).exceptionally(failure -> ShardReply.getDefaultInstance()))
            .toList();
    CompletableFuture.allOf(replies.toArray(CompletableFuture<?>[]::new))
        .thenRun(() -> action.accept(Lists.transform(replies, CompletableFuture::join)));
  }

  private CompletableFuture<ShardReply> send(int shard, ShardRequest.Builder request) {
    return messenger.apply(request.setShard(shard).build());
  }
}
