package io.tickwell.server.api;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.Lists;
import com.google.common.net.HostAndPort;
import io.grpc.Channel;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.protobuf.services.ProtoReflectionService;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import io.tickwell.client.routing.Router;
import io.tickwell.protocol.Limits;
import io.tickwell.server.clock.ClusterClock;
import io.tickwell.server.cluster.Cluster;
import io.tickwell.server.webhook.WebhookSender;
import io.tickwell.v1.AdminServiceGrpc;
import io.tickwell.v1.TimerServiceGrpc;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;

/**
 * The gRPC port, and the same services in-process for the HTTP port. No service blocks its thread.
 */
public final class GrpcApi implements AutoCloseable {
  private static final long DRAIN_MILLIS = 200;

  private final HealthStatusManager health = new HealthStatusManager();
  private final Server network;
  private final Server inProcess;
  private final ManagedChannel localChannel;

  // Tools in wide use still know only the first version of reflection.
  @SuppressWarnings("deprecation")
  public GrpcApi(
      HostAndPort listen,
      Cluster cluster,
      Router router,
      Leaders leaders,
      Admission admission,
      ClusterClock clock,
      WebhookSender webhooks)
      throws IOException {

    TaskGateway tasks = new TaskGateway(leaders, clock);
    List<ServerServiceDefinition> services =
        List.of(
            new TimerApi(cluster, router, leaders, tasks).bindService(),
            new AdminApi(cluster, new QueueGateway(leaders, webhooks)).bindService());
    showReady(health, false);
    network =
        NettyServerBuilder.forAddress(new InetSocketAddress(listen.getHost(), listen.getPort()))
            .directExecutor()
            .maxInboundMessageSize(Limits.MESSAGE_BYTES)
            .permitKeepAliveTime(5, SECONDS)
            .permitKeepAliveWithoutCalls(true)
            .addStreamTracerFactory(admission)
            .intercept(Scope.INTERCEPTOR)
            .intercept(admission)
            .addServices(Lists.transform(services, Admission::guard))
            .addService(Admission.guard(new PeerApi(cluster, leaders, tasks).bindService()))
            .addService(health.getHealthService())
            .addService(ProtoReflectionServiceV1.newInstance())
            .addService(ProtoReflectionService.newInstance())
            .build()
            .start();
    String name = InProcessServerBuilder.generateName();
    inProcess =
        InProcessServerBuilder.forName(name).directExecutor().addServices(services).build().start();
    localChannel = InProcessChannelBuilder.forName(name).directExecutor().build();
  }

  public Channel localChannel() {
    return localChannel;
  }

  /** The public services. */
  public List<ServerServiceDefinition> services() {
    return inProcess.getServices();
  }

  public void setReady(boolean ready) {
    showReady(health, ready);
  }

  @Override
  public void close() {
    network.shutdown();
    try {
      network.awaitTermination(DRAIN_MILLIS, MILLISECONDS);
      network.shutdownNow().awaitTermination(5, SECONDS);
    } catch (InterruptedException e) {
      network.shutdownNow();
      Thread.currentThread().interrupt();
    }
    localChannel.shutdownNow();
    inProcess.shutdownNow();
  }

  private static void showReady(HealthStatusManager health, boolean ready) {
    for (String service :
        List.of(
            HealthStatusManager.SERVICE_NAME_ALL_SERVICES,
            TimerServiceGrpc.SERVICE_NAME,
            AdminServiceGrpc.SERVICE_NAME)) {
      health.setStatus(service, ready ? ServingStatus.SERVING : ServingStatus.NOT_SERVING);
    }
  }
}
