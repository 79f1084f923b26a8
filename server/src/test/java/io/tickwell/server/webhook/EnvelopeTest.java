package io.tickwell.server.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.protobuf.ByteString;
import io.tickwell.protocol.Times;
import io.tickwell.server.http.ApiJson;
import io.tickwell.v1.Firing;
import java.util.List;
import org.junit.jupiter.api.Test;

class EnvelopeTest {
  @Test
  void theDataIsTheFiringInTheApisJsonWithoutItsToken() {
    Firing bare = Firing.newBuilder().setDueTime(Times.timestamp(1_800_000_000_000L)).build();
    Firing full =
        Firing.newBuilder()
            .setQueue("q")
            .setId("\"\\\r\n\0<é😀")
            .setGeneration(-1)
            .setFiringId("a-b-c")
            .setDueTime(Times.timestamp(1_800_000_000_120L))
            .setAttempt(3)
            .setRedelivered(true)
            .setToken("token")
            .putHeaders("a\n", "\"")
            .setText("")
            .build();
    Firing binary = full.toBuilder().setData(ByteString.fromHex("fffefd00")).build();

    for (Firing firing : List.of(bare, full, binary)) {
      JsonObject data = JsonParser.parseString(ApiJson.print(firing)).getAsJsonObject();
      data.remove("token");
      JsonObject expected = new JsonObject();
      expected.addProperty("type", "tickwell.firing");
      expected.add("timestamp", data.get("dueTime"));
      expected.add("data", data);

      assertThat(JsonParser.parseString(new String(Envelope.of(firing), UTF_8)))
          .isEqualTo(expected);
    }
    assertThat(Firing.getDescriptor().getFields())
        // That is for a worker, in which a firing may wait.
        .filteredOn(field -> field.getNumber() != Firing.EXPIRES_IN_FIELD_NUMBER)
        .as("a new field needs a place in the envelope, and in this test")
        .allMatch(
            field ->
                full.getAllFields().containsKey(field) || binary.getAllFields().containsKey(field));
  }
}
