package io.tickwell.harness.compare;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tickwell.bench.cluster.LocalCluster;
import io.tickwell.bench.driver.SdkQueue;
import io.tickwell.bench.driver.TimerQueue;
import io.tickwell.bench.workload.Bench;
import io.tickwell.bench.workload.Result;
import io.tickwell.bench.workload.Settings;
import io.tickwell.bench.workload.Workload;
import io.tickwell.client.Tickwell;
import io.tickwell.harness.adapter.BeanstalkdQueue;
import io.tickwell.harness.adapter.MergingQueue;
import io.tickwell.harness.adapter.RedisQueue;
import io.tickwell.harness.adapter.RocketMqQueue;
import io.tickwell.harness.adapter.UnaryQueue;
import io.tickwell.harness.sandbox.Checkout;
import io.tickwell.harness.sandbox.Commands;
import io.tickwell.harness.sandbox.Job;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;

/** One workload, once, on new servers of one system. */
record Trial(Contender contender, Workload workload, Settings settings) implements Job<Result> {
  private static final String QUEUE = "bench";

  /** For starting servers, a standard run, and a slow peer's backlog. */
  private static final Duration ALLOWANCE = Duration.ofMinutes(3);

  Duration timeLimit() {
    return ALLOWANCE
        .plus(settings.warmUp())
        .plus(settings.lead())
        .plus(requireNonNullElse(settings.duration(), Duration.ZERO));
  }

  @Override
  public Result run(Path directory) throws Exception {
    Servers servers = new Servers();
    if (contender.isPeer()) {
      startPeer(directory);
      // The script has ended, and left its servers to the sandbox's first process.
      ProcessHandle.current().children().forEach(servers::watch);
    }
    Result result = measure(open(directory, servers));
    servers.checkRunning();
    return result;
  }

  /** Where no task fires, only the system's count can show that the adds took effect. */
  Result measure(TimerQueue queue) throws InterruptedException, TimeoutException {
    Bench bench = new Bench(name -> queue, settings);
    Result result = bench.run(workload);
    if (result.firings() == null) {
      long added = bench.leftovers();
      long pending = queue.pending().orElse(added);
      checkState(pending == added, "%s tasks were added, and %s are pending", added, pending);
    }
    return result;
  }

  private void startPeer(Path directory) throws IOException, InterruptedException {
    Path script = Checkout.serverScript(requireNonNull(contender.server));
    ProcessBuilder start = new ProcessBuilder(script.toString(), "start").inheritIO();
    start.environment().put("RUN_DIR", directory.toString());
    start.environment().put("REPLICAS", contender == Contender.REDIS_1 ? "0" : "2");
    Commands.call(start);
  }

  private TimerQueue open(Path directory, Servers servers) throws Exception {
    return switch (contender) {
      case TICKWELL -> sdk(tickwell(directory, 3, servers));
      case TICKWELL_1 -> sdk(tickwell(directory, 1, servers));
      case TICKWELL_GRPC ->
          UnaryQueue.overGrpc(QUEUE, addresses(directory, servers, LocalCluster::address));
      case TICKWELL_HTTP ->
          UnaryQueue.overHttp(QUEUE, addresses(directory, servers, LocalCluster::httpAddress));
      case REDIS_3 -> new RedisQueue(true);
      case REDIS_3_MERGING -> new MergingQueue(new RedisQueue(true), Tuning.REDIS_MERGED_BATCHES);
      case REDIS_1 -> new RedisQueue(false);
      case NATS -> Tuning.nats(workload);
      case DB_SCHEDULER -> Tuning.dbScheduler(workload);
      case ROCKETMQ -> new RocketMqQueue();
      case BEANSTALKD -> new BeanstalkdQueue();
      case QUARTZ -> Tuning.quartz(workload);
    };
  }

  private static LocalCluster tickwell(Path directory, int nodes, Servers servers)
      throws IOException, InterruptedException {
    LocalCluster cluster = LocalCluster.start(Checkout.launcher(), directory, nodes);
    cluster.awaitReady();
    cluster.nodeIds().forEach(id -> servers.watch(ProcessHandle.of(cluster.pid(id)).orElseThrow()));
    return cluster;
  }

  /** Connects before the warm-up starts, as the peers' adapters do. */
  private static TimerQueue sdk(LocalCluster cluster) {
    Tickwell tickwell = Tickwell.connect(cluster.addresses());
    tickwell.cluster();
    return new SdkQueue(tickwell.queue(QUEUE));
  }

  private static List<String> addresses(
      Path directory, Servers servers, BiFunction<LocalCluster, String, String> address)
      throws IOException, InterruptedException {
    LocalCluster cluster = tickwell(directory, 3, servers);
    return cluster.nodeIds().stream().map(id -> address.apply(cluster, id)).toList();
  }
}
