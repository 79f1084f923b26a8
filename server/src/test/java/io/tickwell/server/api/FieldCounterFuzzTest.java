package io.tickwell.server.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import io.grpc.MethodDescriptor;
import io.grpc.StatusRuntimeException;
import io.tickwell.protocol.Times;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.BatchAddTasksRequest;
import io.tickwell.v1.TimerServiceGrpc;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class FieldCounterFuzzTest {
  private final AtomicInteger counted = new AtomicInteger();
  private final MethodDescriptor<?, ?> guarded =
      FieldCounter.guard(
              new TimerServiceGrpc.TimerServiceImplBase() {}.bindService(),
              fields -> {
                counted.set(fields);
                return true;
              })
          .getMethod(TimerServiceGrpc.getBatchAddTasksMethod().getFullMethodName())
          .getMethodDescriptor();

  static Stream<byte[]> requests() {
    AddTaskRequest add =
        AddTaskRequest.newBuilder()
            .setId("a")
            .putHeaders("k", "v")
            .setDelay(Times.toProto(Duration.ofMillis(1500)))
            .build();
    byte[] batch =
        BatchAddTasksRequest.newBuilder().addRequests(add).addRequests(add).build().toByteArray();
    return Stream.of(batch, Arrays.copyOf(batch, batch.length - 1), new byte[] {0x0a, 0, 0x0a, 0});
  }

  @MethodSource("requests")
  @FuzzTest(maxDuration = "15s")
  void aRequestIsRefusedOrEachOfItsObjectsWasCounted(byte @NotNull [] bytes) throws IOException {
    Object parsed;
    try {
      parsed = guarded.parseRequest(new ByteArrayInputStream(bytes));
    } catch (StatusRuntimeException refusal) {
      assertThat(refusal.getStatus().getDescription()).contains("protobuf");
      return;
    }
    BatchAddTasksRequest batch = BatchAddTasksRequest.parseFrom(bytes);
    assertThat(parsed).isEqualTo(batch);
    int objects = batch.getRequestsList().stream().mapToInt(add -> 1 + add.getHeadersCount()).sum();
    assertThat(counted.get()).isBetween(objects, bytes.length);
  }
}
