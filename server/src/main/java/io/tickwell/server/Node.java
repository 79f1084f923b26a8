package io.tickwell.server;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.tickwell.client.routing.Router;
import io.tickwell.cron.CronSchedule;
import io.tickwell.replica.ReplicaSettings;
import io.tickwell.replica.disk.RocksSettings;
import io.tickwell.server.api.Admission;
import io.tickwell.server.api.GrpcApi;
import io.tickwell.server.api.Leaders;
import io.tickwell.server.api.WebhookSettler;
import io.tickwell.server.clock.ClusterClock;
import io.tickwell.server.cluster.Cluster;
import io.tickwell.server.cluster.DataDirectory;
import io.tickwell.server.cluster.DiskGauge;
import io.tickwell.server.cluster.Peers;
import io.tickwell.server.cluster.Ports;
import io.tickwell.server.cluster.Readiness;
import io.tickwell.server.cluster.Recovery;
import io.tickwell.server.cluster.Steward;
import io.tickwell.server.http.HttpApi;
import io.tickwell.server.raft.RaftNode;
import io.tickwell.server.shard.Readers;
import io.tickwell.server.shard.ShardContext;
import io.tickwell.server.webhook.WebhookSender;
import io.tickwell.stored.v1.ClusterMap;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.AccessDeniedException;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running node. */
public final class Node implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);

  /** Closed in the reverse of the order in which they started. */
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();

  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final CompletableFuture<Throwable> failure = new CompletableFuture<>();

  private Node() {}

  /** Starts a node. It serves once enough of its peers have started too. */
  public static Node start(NodeConfig config) throws StartupException {
    Node node = new Node();
    try {
      node.assemble(config);
      return node;
    } catch (IOException | RuntimeException e) {
      node.close();
      throw new StartupException(explain(e), e);
    }
  }

  /** Completes when the node has first caught up and can serve every call. */
  public CompletableFuture<Void> ready() {
    return ready;
  }

  /** Completes with a fault after which the node cannot be trusted. The process must then end. */
  public CompletableFuture<Throwable> failure() {
    return failure;
  }

  /** Hands its shards to other nodes, and stops. */
  @Override
  public synchronized void close() {
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        LOG.warn("a part of the node did not stop cleanly", e);
      }
    }
  }

  private void assemble(NodeConfig config) throws IOException {
    DataDirectory data =
        keep(DataDirectory.open(config.data(), config.nodeId(), config.founders()));
    requireFree(config.listen(), "gRPC");
    requireFree(config.http(), "HTTP");
    requireFree(Ports.raft(config.listen()), "Raft");
    ClusterMap map = data.record().getMap();
    Router router =
        keep(Router.forNode(Lists.transform(map.getMembersList(), ClusterMap.Member::getAddress)));
    Peers peers = new Peers(data, router);
    if (data.isNew()) {
      peers.requireAgreement();
    }
    data.update(UnaryOperator.identity());

    MemoryPlan memory = new MemoryPlan(Runtime.getRuntime().maxMemory());
    RocksSettings rocks = keep(new RocksSettings(data.libraries(), memory.cacheBytes()));
    ReplicaSettings replicas = new ReplicaSettings(rocks, memory.layerBytes());
    Recovery recovery = new Recovery(data, peers, replicas);
    RaftNode raft =
        keep(
            new RaftNode(
                config.nodeId(),
                Ports.raft(config.listen()),
                recovery,
                map.getMembersCount() == 1,
                data.raft(),
                replicas,
                failure::complete));
    ExecutorService replies =
        Executors.newSingleThreadExecutor(
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("tickwell-replies").build());
    parts.push(replies::shutdown);
    ShardContext context =
        new ShardContext(
            memory.leader(firingGapMicros(), map.getQueueDefaults()),
            new ClusterClock(Clock.systemUTC(), map.getMembersCount()),
            replies,
            keep(new Readers()),
            failure::complete);
    DiskGauge disk = new DiskGauge(data.raft(), memory.diskReserveBytes());
    Cluster cluster = keep(new Cluster(data, peers, recovery, disk, raft, context));

    Leaders leaders = new Leaders(cluster, router);
    WebhookSender webhooks =
        keep(
            new WebhookSender(
                config.webhookAllow(),
                () -> context.clock().micros() / 1000,
                keep(new WebhookSettler(leaders))));
    cluster.start(leaders.errands(), webhooks);
    Admission admission = new Admission(memory.requestBytes());
    GrpcApi grpc =
        keep(
            new GrpcApi(
                config.listen(), cluster, router, leaders, admission, context.clock(), webhooks));
    Readiness readiness = new Readiness(grpc::setReady, System.nanoTime());
    readiness.first().thenAccept(ready::complete);
    // A shard's thread would otherwise load the calendar, while its tasks fall due.
    readiness.first().thenRunAsync(() -> CronSchedule.parse("0 0 * * MON", "Europe/Paris").next(0));
    keep(new HttpApi(config.http(), grpc, admission, readiness));
    keep(new Steward(cluster, peers, raft, readiness, failure::complete)).start();
  }

  /** On one or two cores, consensus at full speed doubles the lateness of tasks. */
  private static long firingGapMicros() {
    return Runtime.getRuntime().availableProcessors() <= 2 ? 20_000 : 0;
  }

  private <T extends AutoCloseable> T keep(T part) {
    parts.push(part);
    return part;
  }

  /** The servers' own complaints are stack traces that do not name the port. */
  private static void requireFree(HostAndPort address, String purpose) throws IOException {
    try (ServerSocket socket = new ServerSocket()) {
      socket.setReuseAddress(true);
      socket.bind(new InetSocketAddress(address.getHost(), address.getPort()));
    } catch (IOException e) {
      throw new IOException(
          "cannot listen on %s for %s: %s".formatted(address, purpose, e.getMessage()));
    }
  }

  private static String explain(Exception failure) {
    Throwable cause = Throwables.getRootCause(failure);
    if (cause instanceof AccessDeniedException denied) {
      return "no permission to use " + denied.getFile();
    }
    return requireNonNullElse(cause.getMessage(), cause.toString()).lines().findFirst().orElse("");
  }
}
