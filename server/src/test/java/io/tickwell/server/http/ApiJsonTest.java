package io.tickwell.server.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.InvalidProtocolBufferException;
import io.tickwell.protocol.Times;
import io.tickwell.v1.AddTaskRequest;
import io.tickwell.v1.BatchAddTasksRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApiJsonTest {
  @Test
  void eitherSpellingOfAFieldAndAnyOffsetAreRead() throws Exception {
    String json =
        """
        {"requests": [{"id": 12, "dueTime": "2030-01-01T01:00:00.5+01:00", "headers": {"a": "b"}},
                      {"if_exists": "KEEP", "delay": "1.5s", "text": null}]}""";
    BatchAddTasksRequest batch =
        (BatchAddTasksRequest)
            ApiJson.parse(json, BatchAddTasksRequest.getDefaultInstance(), values -> {});

    assertThat(batch.getRequests(0).getId()).isEqualTo("12");
    assertThat(Times.instant(batch.getRequests(0).getDueTime()))
        .isEqualTo("2030-01-01T00:00:00.5Z");
    assertThat(batch.getRequests(1).getIfExists()).isEqualTo(AddTaskRequest.IfExists.KEEP);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"due_time": "2030-02-30T00:00:00Z"}      | $.due_time must be a real time
          {"dueTime": "2030-01-01T25:61:00Z"}       | $.dueTime must be a real time
          {"dueTime": "2030-01-01T00:00:00+99:00"}  | $.dueTime must be a real time
          {"dueTime": "2030-1-1T1:1:1 junkZ"}       | $.dueTime must be a real time
          {"id": "a"} {"id": "b"}                   | well-formed
          {id: 'a'}                                 | well-formed
          {"id": ["a"]}                             | at $.id
          {"id": true}                              | at $.id
          {"id": "a", "id": "b"}                    | $.id is given twice
          {"colour": "red"}                         | colour
          """)
  void whatCouldBeMisreadIsRefused(String json, String cause) {
    assertThatThrownBy(() -> ApiJson.parse(json, AddTaskRequest.getDefaultInstance(), values -> {}))
        .isInstanceOf(InvalidProtocolBufferException.class)
        .hasMessageContaining(cause);
  }
}
