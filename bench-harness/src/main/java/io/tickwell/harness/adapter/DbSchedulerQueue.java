package io.tickwell.harness.adapter;

import static java.util.Objects.requireNonNull;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerClient;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.event.AbstractSchedulerListener;
import com.github.kagkarlsson.scheduler.serializer.Serializer;
import com.github.kagkarlsson.scheduler.task.ExecutionComplete;
import com.github.kagkarlsson.scheduler.task.SchedulableInstance;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import io.tickwell.bench.driver.Batching;
import io.tickwell.bench.driver.Timer;
import io.tickwell.bench.driver.TimerQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * db-scheduler one-time tasks on PostgreSQL, with lock-and-fetch polling. The ack is the row's
 * deletion.
 */
public final class DbSchedulerQueue implements TimerQueue {
  private static final int WORKERS = 32;
  private static final Serializer RAW_BYTES =
      new Serializer() {
        @Override
        public byte[] serialize(Object data) {
          return (byte[]) data;
        }

        @Override
        public <T> T deserialize(Class<T> type, byte[] data) {
          return type.cast(data);
        }
      };

  private volatile @Nullable Handler handler;
  private final OneTimeTask<byte[]> task =
      Tasks.oneTime("t", byte[].class)
          .execute((instance, context) -> requireNonNull(handler).fired(instance.getData()));
  private final DataSource database;
  private final SchedulerClient client;
  private final Duration poll;
  private final Batching batching;

  public DbSchedulerQueue(int connections, Duration poll, Batching batching) throws Exception {
    this.poll = poll;
    this.batching = batching;
    database = Postgres.open("/db-scheduler.sql", connections);
    client = SchedulerClient.Builder.create(database, task).serializer(RAW_BYTES).build();
  }

  @Override
  public String name() {
    return task.getName();
  }

  @Override
  public void add(Timer timer) {
    client.scheduleIfNotExists(schedulable(timer));
  }

  @Override
  public void addAll(List<Timer> timers) {
    client.scheduleBatch(timers.stream().<SchedulableInstance<?>>map(this::schedulable).toList());
  }

  @Override
  public Subscription consume(Handler handler) {
    this.handler = handler;
    Scheduler.create(database, task)
        .schedulerName(new SchedulerName.Fixed("bench"))
        .serializer(RAW_BYTES)
        .threads(WORKERS)
        .pollingInterval(poll)
        .pollUsingLockAndFetch(4.0, 20.0)
        .addSchedulerListener(
            new AbstractSchedulerListener() {
              @Override
              public void onExecutionComplete(ExecutionComplete complete) {
                handler.acked(1);
              }
            })
        .build()
        .start();
    return Subscription.UNTIL_EXIT;
  }

  @Override
  public Batching batching() {
    return batching;
  }

  private SchedulableInstance<byte[]> schedulable(Timer timer) {
    return SchedulableInstance.of(
        task.instance(timer.id(), timer.payload()), Instant.ofEpochMilli(timer.dueMillis()));
  }
}
