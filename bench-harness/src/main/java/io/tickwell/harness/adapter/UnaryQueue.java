package io.tickwell.harness.adapter;

import com.google.protobuf.util.JsonFormat;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.tickwell.bench.driver.SdkQueue;
import io.tickwell.bench.driver.Timer;
import io.tickwell.bench.driver.TimerQueue;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.TimerServiceGrpc;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hc.client5.http.classic.HttpClient;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.impl.classic.BasicHttpClientResponseHandler;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.io.entity.StringEntity;

/**
 * Tickwell without its SDK: one plain AddTask call for each timer. The nodes are called in turn, as
 * by a load balancer that knows nothing of leaders.
 */
public final class UnaryQueue implements TimerQueue {
  private static final int CONNECTIONS_A_NODE = 64;

  private final String name;
  private final List<Node> nodes;
  private final AtomicInteger calls = new AtomicInteger();

  @FunctionalInterface
  private interface Node {
    void addTask(AddTaskRequest request) throws Exception;
  }

  private UnaryQueue(String name, List<Node> nodes) {
    this.name = name;
    this.nodes = nodes;
  }

  public static UnaryQueue overGrpc(String name, List<String> addresses) {
    return new UnaryQueue(name, addresses.stream().map(UnaryQueue::grpcNode).toList());
  }

  public static UnaryQueue overHttp(String name, List<String> addresses) {
    return new UnaryQueue(name, addresses.stream().map(UnaryQueue::httpNode).toList());
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public void addAll(List<Timer> timers) throws Exception {
    for (Timer timer : timers) {
      Node node = nodes.get(Math.floorMod(calls.getAndIncrement(), nodes.size()));
      node.addTask(SdkQueue.task(timer).toRequest(name));
    }
  }

  @Override
  public Subscription consume(Handler handler) {
    throw new UnsupportedOperationException("unary calls are measured only for adds");
  }

  private static Node grpcNode(String address) {
    var channel = Grpc.newChannelBuilder(address, InsecureChannelCredentials.create()).build();
    return TimerServiceGrpc.newBlockingStub(channel)::addTask;
  }

  private static Node httpNode(String address) {
    HttpClient client =
        HttpClients.createMinimal(
            PoolingHttpClientConnectionManagerBuilder.create()
                .setMaxConnPerRoute(CONNECTIONS_A_NODE)
                .setMaxConnTotal(CONNECTIONS_A_NODE)
                .build());
    JsonFormat.Printer json = JsonFormat.printer().omittingInsignificantWhitespace();
    String url =
        "http://" + address + "/" + TimerServiceGrpc.getAddTaskMethod().getFullMethodName();
    return request -> {
      HttpPost post = new HttpPost(url);
      post.setEntity(new StringEntity(json.print(request), ContentType.APPLICATION_JSON));
      // The handler throws unless the status is 2xx.
      client.execute(post, new BasicHttpClientResponseHandler());
    };
  }
}
