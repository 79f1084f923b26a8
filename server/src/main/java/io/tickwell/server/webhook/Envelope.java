package io.tickwell.server.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.CharStreams;
import com.google.gson.stream.JsonWriter;
import io.tickwell.protocol.Times;
import io.tickwell.v1.Firing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Map;

/** A request's body. Protobuf's own printer would cost about as much as the rest of a delivery. */
final class Envelope {
  private Envelope() {}

  /** Its {@code data} is the firing in the API's JSON, without the token. */
  static byte[] of(Firing firing) {
    String dueTime = Times.instant(firing.getDueTime()).toString();
    StringBuilder text = new StringBuilder(512);
    try (JsonWriter json = new JsonWriter(CharStreams.asWriter(text))) {
      json.beginObject();
      json.name("type").value("tickwell.firing");
      json.name("timestamp").value(dueTime);
      json.name("data").beginObject();
      json.name("queue").value(firing.getQueue());
      json.name("id").value(firing.getId());
      json.name("generation").value(Long.toUnsignedString(firing.getGeneration()));
      json.name("firingId").value(firing.getFiringId());
      json.name("dueTime").value(dueTime);
      json.name("attempt").value(Integer.toUnsignedLong(firing.getAttempt()));
      json.name("redelivered").value(firing.getRedelivered());
      json.name("headers").beginObject();
      for (Map.Entry<String, String> header : firing.getHeadersMap().entrySet()) {
        json.name(header.getKey()).value(header.getValue());
      }
      json.endObject();
      if (firing.hasData()) {
        json.name("data").value(Base64.getEncoder().encodeToString(firing.getData().toByteArray()));
      } else if (firing.hasText()) {
        json.name("text").value(firing.getText());
      }
      json.endObject().endObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString().getBytes(UTF_8);
  }
}
