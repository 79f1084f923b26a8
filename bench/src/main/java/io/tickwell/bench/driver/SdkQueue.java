package io.tickwell.bench.driver;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import io.tickwell.client.CancelResult;
import io.tickwell.client.Firing;
import io.tickwell.client.Task;
import io.tickwell.client.TaskQueue;
import io.tickwell.client.Worker;
import io.tickwell.client.WorkerOptions;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;

/** A Tickwell queue, through the public SDK with its default options. */
public final class SdkQueue implements TimerQueue {
  private final TaskQueue queue;
  private final Function<Firing, byte[]> payloadOf;

  public SdkQueue(TaskQueue queue) {
    this(queue, Firing::data);
  }

  /** The handler is given {@code payloadOf} each firing. */
  public SdkQueue(TaskQueue queue, Function<Firing, byte[]> payloadOf) {
    this.queue = queue;
    this.payloadOf = payloadOf;
  }

  public static Task task(Timer timer) {
    return Task.withId(timer.id())
        .at(Instant.ofEpochMilli(timer.dueMillis()))
        .data(timer.payload());
  }

  @Override
  public String name() {
    return queue.name();
  }

  @Override
  public void add(Timer timer) {
    queue.add(task(timer));
  }

  @Override
  public void addAll(List<Timer> timers) {
    queue.addAll(timers.stream().map(SdkQueue::task).toList());
  }

  @Override
  public List<CancelResult.Outcome> cancelAll(List<String> ids) {
    return Lists.transform(queue.cancelAll(ids), CancelResult::outcome);
  }

  @Override
  public OptionalLong pending() {
    return OptionalLong.of(queue.stats().scheduled());
  }

  @Override
  public Subscription consume(Handler handler) throws InterruptedException, ExecutionException {
    WorkerOptions options = WorkerOptions.defaults().withAckListener(firing -> handler.acked(1));
    Worker worker = queue.work(options, firing -> handler.fired(payloadOf.apply(firing)));
    try {
      worker.ready().get();
    } catch (InterruptedException | ExecutionException e) {
      worker.stop();
      if (e.getCause() != null) {
        Throwables.throwIfUnchecked(e.getCause());
      }
      throw e;
    }
    return worker::stop;
  }
}
