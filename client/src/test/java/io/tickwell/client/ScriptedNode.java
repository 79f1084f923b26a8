package io.tickwell.client;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.Lists;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.AddTaskResponse;
import io.tickwell.v1.AdminServiceGrpc;
import io.tickwell.v1.BatchAddTasksRequest;
import io.tickwell.v1.BatchAddTasksResponse;
import io.tickwell.v1.GetClusterRequest;
import io.tickwell.v1.GetClusterResponse;
import io.tickwell.v1.RescheduleTaskRequest;
import io.tickwell.v1.RescheduleTaskResponse;
import io.tickwell.v1.SubscribeRequest;
import io.tickwell.v1.SubscribeResponse;
import io.tickwell.v1.TimerServiceGrpc;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.Assertions;

/** A gRPC server on loopback that stands for a node with one shard. The test gives its answers. */
final class ScriptedNode implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(60);

  /** A batch of adds that awaits its answer. */
  record Adding(BatchAddTasksRequest request, StreamObserver<BatchAddTasksResponse> reply) {
    List<String> ids() {
      return Lists.transform(request.getRequestsList(), AddTaskRequest::getId);
    }

    void create() {
      answer(id -> 0);
    }

    /** Gives each item an error code, or zero to create it. */
    void answer(ToIntFunction<String> code) {
      BatchAddTasksResponse.Builder response = BatchAddTasksResponse.newBuilder();
      for (String id : ids()) {
        BatchAddTasksResponse.Result.Builder result = response.addResultsBuilder();
        if (code.applyAsInt(id) == 0) {
          result.setOutcome(AddTaskResponse.Outcome.CREATED);
        } else {
          result.getErrorBuilder().setCodeValue(code.applyAsInt(id)).setMessage("no");
        }
      }
      reply.onNext(response.build());
    }
  }

  /** A reschedule that awaits its answer. */
  record Moving(RescheduleTaskRequest request, StreamObserver<RescheduleTaskResponse> reply) {}

  /** A worker's stream. */
  record Line(BlockingQueue<SubscribeRequest> heard, StreamObserver<SubscribeResponse> reply) {
    /** Skips to the next message of this kind. */
    SubscribeRequest next(SubscribeRequest.MessageCase kind) {
      SubscribeRequest message = take(heard);
      return message.getMessageCase() == kind ? message : next(kind);
    }
  }

  final AtomicInteger addStreams = new AtomicInteger();

  private final String id;
  private final Server server;
  private final BlockingQueue<Adding> adds = new LinkedBlockingQueue<>();
  private final BlockingQueue<Moving> moves = new LinkedBlockingQueue<>();
  private final BlockingQueue<Line> lines = new LinkedBlockingQueue<>();
  private Consumer<Adding> onAdd = adds::add;
  private volatile GetClusterResponse view;

  ScriptedNode(String id) {
    this.id = id;
    try {
      server =
          NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", 0))
              .addService(new Admin())
              .addService(new Timers())
              .build()
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    believe(1, this);
  }

  String address() {
    return "127.0.0.1:" + server.getPort();
  }

  /** Sets what GetCluster answers. */
  void believe(long term, ScriptedNode leader, ScriptedNode... followers) {
    GetClusterResponse.Builder cluster = GetClusterResponse.newBuilder();
    for (ScriptedNode node : Lists.asList(leader, followers)) {
      cluster.addNodesBuilder().setId(node.id).setAddress(node.address()).setUp(true);
    }
    cluster.addShardsBuilder().setLeader(leader.id).setTerm(term);
    view = cluster.setClusterId("scripted").setNodeId(id).build();
  }

  /** Answers waiting adds and those to come, in place of {@link #nextAdd}. */
  synchronized void onAdd(Consumer<Adding> script) {
    onAdd = script;
    adds.forEach(script);
    adds.clear();
  }

  Adding nextAdd() {
    return take(adds);
  }

  Moving nextMove() {
    return take(moves);
  }

  Line nextLine() {
    return take(lines);
  }

  @Override
  public void close() {
    Assertions.assertDoesNotThrow(() -> server.shutdownNow().awaitTermination());
  }

  static <T> T take(BlockingQueue<T> queue) {
    return requireNonNull(
        Assertions.assertDoesNotThrow(() -> queue.poll(PATIENCE.toSeconds(), SECONDS)),
        "nothing came");
  }

  private final class Admin extends AdminServiceGrpc.AdminServiceImplBase {
    @Override
    public void getCluster(GetClusterRequest request, StreamObserver<GetClusterResponse> reply) {
      reply.onNext(view);
      reply.onCompleted();
    }
  }

  private final class Timers extends TimerServiceGrpc.TimerServiceImplBase {
    @Override
    public StreamObserver<BatchAddTasksRequest> streamAddTasks(
        StreamObserver<BatchAddTasksResponse> reply) {
      addStreams.incrementAndGet();
      return hearing(
          request -> {
            synchronized (ScriptedNode.this) {
              onAdd.accept(new Adding(request, reply));
            }
          });
    }

    @Override
    public void rescheduleTask(
        RescheduleTaskRequest request, StreamObserver<RescheduleTaskResponse> reply) {
      moves.add(new Moving(request, reply));
    }

    @Override
    public StreamObserver<SubscribeRequest> subscribe(StreamObserver<SubscribeResponse> reply) {
      Line line = new Line(new LinkedBlockingQueue<>(), reply);
      lines.add(line);
      return hearing(line.heard()::add);
    }
  }

  private static <T> StreamObserver<T> hearing(Consumer<T> listener) {
    return new StreamObserver<>() {
      @Override
      public void onNext(T message) {
        listener.accept(message);
      }

      @Override
      public void onError(Throwable failure) {}

      @Override
      public void onCompleted() {}
    };
  }
}
