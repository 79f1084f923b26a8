package io.tickwell.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import com.google.protobuf.InvalidProtocolBufferException;
import io.grpc.Status;
import io.tickwell.protocol.Checks;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.BatchAddTasksRequest;
import java.io.IOException;
import org.junit.jupiter.params.provider.ValueSource;

class ApiJsonFuzzTest {
  private static final long NOW_MILLIS = 1_900_000_000_000L;

  /** A batch of adds has every kind of field that a request can have. */
  @ValueSource(
      strings = {
        "{\"requests\":[{\"queue\":\"q\",\"id\":\"a\",\"delay\":\"1.5s\",\"text\":\"\\n\",\"headers\":{\"k\":\"v\"}}]}",
        "{\"requests\":[{\"queue\":\"q\",\"id\":\"a\",\"dueTime\":\"2030-01-31T09:00:00.5+01:00\",\"data\":\"AA==\",\"ifExists\":2}]}",
        "{\"requests\":[{\"queue\":\"q\",\"id\":\"\\ud800\",\"delay\":\"-0.1s\"}],\"request_id\":null}",
        "{\"requests\":[[[[{}]]]]"
      })
  @FuzzTest(maxDuration = "15s")
  void aBodyIsRefusedOrSurvivesTheWireAndPrinting(@NotNull String body) throws IOException {
    BatchAddTasksRequest batch;
    try {
      batch =
          (BatchAddTasksRequest)
              ApiJson.parse(body, BatchAddTasksRequest.getDefaultInstance(), values -> {});
    } catch (InvalidProtocolBufferException refusal) {
      assertThat(Answer.error(Status.INVALID_ARGUMENT.withDescription(refusal.getMessage())).body())
          .hasLineCount(1);
      return;
    }
    for (AddTaskRequest add : batch.getRequestsList()) {
      if (isValid(add)) {
        assertThat(AddTaskRequest.parseFrom(add.toByteString())).isEqualTo(add);
        assertThat(ApiJson.parse(ApiJson.print(add), add, values -> {})).isEqualTo(add);
      }
    }
  }

  private static boolean isValid(AddTaskRequest add) {
    try {
      Checks.add(add, NOW_MILLIS);
      return true;
    } catch (IllegalArgumentException refusal) {
      return false;
    }
  }
}
