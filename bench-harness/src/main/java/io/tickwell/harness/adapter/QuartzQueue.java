package io.tickwell.harness.adapter;

import static java.util.Objects.requireNonNull;

import io.tickwell.bench.driver.Batching;
import io.tickwell.bench.driver.Timer;
import io.tickwell.bench.driver.TimerQueue;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.quartz.impl.DefaultThreadExecutor;
import org.quartz.impl.DirectSchedulerFactory;
import org.quartz.impl.jdbcjobstore.JobStoreTX;
import org.quartz.impl.jdbcjobstore.PostgreSQLDelegate;
import org.quartz.simpl.SimpleThreadPool;
import org.quartz.spi.OperableTrigger;
import org.quartz.utils.ConnectionProvider;
import org.quartz.utils.DBConnectionManager;

/** Quartz's clustered JDBC store on PostgreSQL: one recoverable job, one trigger per timer. */
public final class QuartzQueue implements TimerQueue {
  private static final String PAYLOAD = "p";

  private final JobDetail job =
      JobBuilder.newJob(Job.class).withIdentity("t").storeDurably().requestRecovery().build();
  private final Scheduler scheduler;
  private final Batching batching;
  private volatile @Nullable Handler handler;

  public QuartzQueue(int connections, int workers, Batching batching) throws Exception {
    this.batching = batching;
    DataSource database =
        Postgres.open("/org/quartz/impl/jdbcjobstore/tables_postgres.sql", connections);
    DBConnectionManager.getInstance().addConnectionProvider("db", new Provider(database));
    var store =
        new JobStoreTX() {
          @Override
          public void triggeredJobComplete(
              OperableTrigger trigger,
              JobDetail detail,
              Trigger.CompletedExecutionInstruction instruction) {
            super.triggeredJobComplete(trigger, detail, instruction);
            requireNonNull(handler).acked(1);
          }
        };
    store.setDataSource("db");
    store.setDriverDelegateClass(PostgreSQLDelegate.class.getName());
    store.setIsClustered(true);
    store.setAcquireTriggersWithinLock(true);
    store.setLockOnInsert(false);
    store.setUseProperties("true");
    store.setMisfireThreshold(600_000);

    var factory = DirectSchedulerFactory.getInstance();
    factory.createScheduler(
        "bench",
        "one",
        new SimpleThreadPool(workers, Thread.NORM_PRIORITY),
        new DefaultThreadExecutor(),
        store,
        null,
        null,
        0,
        1_000,
        -1,
        false,
        null,
        workers,
        0);
    scheduler = factory.getScheduler("bench");
    scheduler.setJobFactory((bundle, unused) -> this::fire);
    scheduler.addJob(job, true);
  }

  private void fire(JobExecutionContext context) {
    requireNonNull(handler)
        .fired(Base64.getDecoder().decode(context.getTrigger().getJobDataMap().getString(PAYLOAD)));
  }

  @Override
  public String name() {
    return job.getKey().getName();
  }

  @Override
  public void add(Timer timer) throws Exception {
    scheduler.scheduleJob(trigger(timer));
  }

  /** The batch call takes the cluster-wide trigger lock, which a single add avoids. */
  @Override
  public void addAll(List<Timer> timers) throws Exception {
    if (timers.size() == 1) {
      add(timers.get(0));
      return;
    }
    scheduler.scheduleJob(
        job, timers.stream().map(this::trigger).collect(Collectors.toSet()), true);
  }

  @Override
  public Subscription consume(Handler handler) throws Exception {
    this.handler = handler;
    scheduler.start();
    return Subscription.UNTIL_EXIT;
  }

  @Override
  public Batching batching() {
    return batching;
  }

  private Trigger trigger(Timer timer) {
    return TriggerBuilder.newTrigger()
        .withIdentity(timer.id())
        .forJob(job)
        .startAt(Date.from(Instant.ofEpochMilli(timer.dueMillis())))
        .usingJobData(PAYLOAD, Base64.getEncoder().encodeToString(timer.payload()))
        .build();
  }

  private record Provider(DataSource database) implements ConnectionProvider {
    @Override
    public Connection getConnection() throws SQLException {
      return database.getConnection();
    }

    @Override
    public void initialize() {}

    @Override
    public void shutdown() {}
  }
}
