package io.tickwell.harness.scale;

import io.tickwell.bench.driver.Batching;
import io.tickwell.bench.driver.SdkQueue;
import io.tickwell.bench.driver.Timer;
import io.tickwell.bench.driver.TimerQueue;
import io.tickwell.bench.load.Label;
import io.tickwell.client.Task;
import io.tickwell.client.TaskQueue;
import io.tickwell.client.Tickwell;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Takes a standard load, and gives it to Tickwell's SDK in another {@link Shape}. */
final class ShapedQueue implements TimerQueue {
  private static final int BATCH_BYTES = 2 << 20;

  private final String name;
  private final Shape shape;
  private final List<TaskQueue> queues;

  ShapedQueue(Tickwell tickwell, String name, Shape shape) {
    this.name = name;
    this.shape = shape;
    queues =
        IntStream.range(0, shape.queues()).mapToObj(i -> tickwell.queue(name + "-" + i)).toList();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public void addAll(List<Timer> timers) throws Exception {
    Map<Integer, List<Task>> byQueue = new HashMap<>();
    for (Timer timer : timers) {
      byQueue
          .computeIfAbsent(
              Label.of(timer.payload()).number() % queues.size(), absent -> new ArrayList<>())
          .add(SdkQueue.task(shape.disguise(timer)));
    }
    List<CompletableFuture<?>> calls = new ArrayList<>();
    byQueue.forEach((index, tasks) -> calls.add(queues.get(index).addAllAsync(tasks)));
    CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new)).get();
  }

  @Override
  public Subscription consume(Handler handler) throws Exception {
    List<Subscription> workers = new ArrayList<>();
    for (TaskQueue queue : queues) {
      SdkQueue sdk = new SdkQueue(queue, firing -> shape.payload(firing.id(), firing.data()));
      for (int i = 0; i < shape.workersAQueue(); i++) {
        workers.add(sdk.consume(handler));
      }
    }
    return () -> workers.forEach(Subscription::stop);
  }

  @Override
  public Batching batching() {
    Batching standard = Batching.STANDARD;
    return new Batching(
        standard.senders(), Math.min(standard.size(), BATCH_BYTES / shape.payloadBytes()));
  }
}
