package io.tickwell.cli.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.TextFormat;
import io.tickwell.v1.GetQueueResponse;
import io.tickwell.v1.Task;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WaitsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          due_time {seconds: 11}   | ''                                    | its due time
          due_time {seconds: 11}   | settings {paused: true}               | its due time, and the queue to be resumed
          retry_time {seconds: 11} | ''                                    | its next attempt
          retry_time {seconds: 9}  | ''                                    | a free worker
          due_time {seconds: 9}    | settings {paused: true rate: 1}       | the queue to be resumed
          due_time {seconds: 9}    | firing: 2 settings {max_in_flight: 2} | a firing to end: the limit is 2 in flight
          due_time {seconds: 9}    | firing: 1 settings {max_in_flight: 2} | a free worker
          due_time {seconds: 9}    | settings {rate: 100}                  | its turn at 100 a second, or a free worker
          due_time {seconds: 9}    | settings {webhook {}}                 | the webhook to take more
          """)
  void namesWhatHoldsATaskBack(String task, String queue, String cause) throws Exception {
    assertThat(
            Waits.of(
                TextFormat.parse(task, Task.class),
                TextFormat.parse(queue, GetQueueResponse.class),
                Instant.ofEpochSecond(10)))
        .isEqualTo(cause);
  }
}
