package io.tickwell.harness.adapter;

import io.tickwell.bench.driver.Timer;
import io.tickwell.bench.driver.TimerQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/** Merges concurrent single adds into batches, as Tickwell's SDK does. */
public final class MergingQueue implements TimerQueue {
  private final TimerQueue queue;
  private final BlockingQueue<Call> waiting;

  private record Call(Timer timer, CompletableFuture<Void> durable) {}

  public MergingQueue(TimerQueue queue, int batchesInFlight) {
    this.queue = queue;
    waiting = new LinkedBlockingQueue<>(queue.batching().size());
    for (int i = 0; i < batchesInFlight; i++) {
      Background.start(this::sendForever);
    }
  }

  @Override
  public String name() {
    return queue.name();
  }

  @Override
  public void add(Timer timer) throws Exception {
    Call call = new Call(timer, new CompletableFuture<>());
    waiting.put(call);
    call.durable().get();
  }

  @Override
  public void addAll(List<Timer> timers) throws Exception {
    queue.addAll(timers);
  }

  @Override
  public OptionalLong pending() {
    return queue.pending();
  }

  @Override
  public Subscription consume(Handler handler) throws Exception {
    return queue.consume(handler);
  }

  private void sendForever() throws Exception {
    while (true) {
      List<Call> calls = new ArrayList<>(List.of(waiting.take()));
      waiting.drainTo(calls);
      queue.addAll(calls.stream().map(Call::timer).toList());
      calls.forEach(call -> call.durable().complete(null));
    }
  }
}
