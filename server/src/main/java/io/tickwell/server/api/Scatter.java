package io.tickwell.server.api;

import com.google.common.collect.Lists;
import io.grpc.Status;
import io.tickwell.peer.v1.ShardReply;
import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.protocol.TaskKey;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The items of one call, grouped by shard, and then what each shard made of its own. */
final class Scatter<T> {
  /** Gets a shard's items with their places in the call, and either its reply or its failure. */
  interface Gatherer {
    void gather(IntList places, @Nullable ShardReply reply, Status failure);
  }

  private final Map<Integer, Part<T>> parts = new TreeMap<>();
  private final Leaders leaders;

  Scatter(Leaders leaders) {
    this.leaders = leaders;
  }

  void add(int place, TaskKey key, T item) {
    Part<T> part =
        parts.computeIfAbsent(
            leaders.table().shardOf(key),
            unused -> new Part<>(new IntArrayList(), new ArrayList<>()));
    part.places.add(place);
    part.items.add(item);
  }

  /**
   * Sends each shard its items. Once all have answered, the gatherer gets each in turn; unless all
   * failed, which fails the call.
   */
  CompletableFuture<Void> send(
      Scope scope, Function<List<T>, ShardRequest.Builder> compose, Gatherer gatherer) {
    List<CompletableFuture<Outcome>> outcomes = new ArrayList<>();
    parts.forEach(
        (shard, part) -> {
          ShardRequest request = compose.apply(part.items).setShard(shard).build();
          CompletableFuture<ShardReply> reply =
              scope.isDirect()
                  ? leaders.here(request)
                  : leaders.anywhere(request, scope.deadline());
          outcomes.add(
              scope
                  .own(reply)
                  .handle((answer, failure) -> new Outcome(part.places, answer, failure)));
        });
    return CompletableFuture.allOf(outcomes.toArray(CompletableFuture<?>[]::new))
        .thenRun(() -> gather(Lists.transform(outcomes, CompletableFuture::join), gatherer));
  }

  private static void gather(List<Outcome> outcomes, Gatherer gatherer) {
    if (outcomes.size() == 1 && outcomes.get(0).failure != null) {
      // With its trailers, which may say that this node did not act.
      throw new CompletionException(outcomes.get(0).failure);
    }
    if (!outcomes.isEmpty() && outcomes.stream().allMatch(outcome -> outcome.failure != null)) {
      throw outcomes.stream()
          .map(Outcome::status)
          .filter(status -> status.getCode() != Status.Code.RESOURCE_EXHAUSTED)
          .findFirst()
          .orElse(outcomes.get(0).status())
          .asRuntimeException();
    }
    outcomes.forEach(outcome -> gatherer.gather(outcome.places, outcome.reply, outcome.status()));
  }

  private record Part<T>(IntList places, List<T> items) {}

  private record Outcome(IntList places, @Nullable ShardReply reply, @Nullable Throwable failure) {
    Status status() {
      return failure == null ? Status.OK : Status.fromThrowable(failure);
    }
  }
}
