package io.tickwell.server.http;

import static com.google.common.base.Preconditions.checkState;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.MalformedJsonException;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Timestamp;
import java.io.EOFException;
import java.io.IOException;
import java.io.StringReader;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Refuses what protobuf's JSON parser would misread. It ignores whatever follows the first value,
 * keeps the last of two fields, takes {@code true} for text, and makes 30 February a day in March.
 */
final class StrictJson {
  private StrictJson() {}

  static void check(String json, Descriptor type) throws InvalidProtocolBufferException {
    JsonReader reader = new JsonReader(new StringReader(json));
    reader.setStrictness(Strictness.STRICT);
    try {
      object(reader, name -> field(type, name));
      checkState(reader.peek() == JsonToken.END_DOCUMENT);
    } catch (MalformedJsonException | EOFException | IllegalStateException e) {
      throw new InvalidProtocolBufferException(
          "it is not one well-formed JSON object of the right shape, at " + reader.getPath());
    } catch (IOException e) {
      throw new InvalidProtocolBufferException(e.getMessage());
    }
  }

  private static void object(JsonReader reader, Function<String, @Nullable FieldDescriptor> fields)
      throws IOException {
    Set<String> seen = new HashSet<>();
    reader.beginObject();
    while (reader.hasNext()) {
      String name = reader.nextName();
      if (!seen.add(name)) {
        throw new IOException(reader.getPath() + " is given twice");
      }
      FieldDescriptor field = fields.apply(name);
      if (field == null || reader.peek() == JsonToken.NULL) {
        reader.skipValue();
      } else if (field.isMapField()) {
        object(reader, key -> field.getMessageType().findFieldByName("value"));
      } else if (field.isRepeated()) {
        reader.beginArray();
        while (reader.hasNext()) {
          value(reader, field);
        }
        reader.endArray();
      } else {
        value(reader, field);
      }
    }
    reader.endObject();
  }

  private static void value(JsonReader reader, FieldDescriptor field) throws IOException {
    Descriptor message =
        field.getJavaType() == FieldDescriptor.JavaType.MESSAGE ? field.getMessageType() : null;
    if (Timestamp.getDescriptor().equals(message)) {
      time(reader);
    } else if (message != null && !message.getFile().getPackage().equals("google.protobuf")) {
      object(reader, name -> field(message, name));
    } else if (field.getJavaType() == FieldDescriptor.JavaType.BOOLEAN) {
      reader.skipValue();
    } else {
      checkState(reader.peek() == JsonToken.STRING || reader.peek() == JsonToken.NUMBER);
      reader.skipValue();
    }
  }

  private static void time(JsonReader reader) throws IOException {
    String path = reader.getPath();
    try {
      DateTimeFormatter.ISO_OFFSET_DATE_TIME.parse(reader.nextString(), OffsetDateTime::from);
    } catch (DateTimeParseException e) {
      throw new IOException(path + " must be a real time in the form 2030-01-31T09:00:00Z", e);
    }
  }

  private static @Nullable FieldDescriptor field(Descriptor type, String name) {
    return type.getFields().stream()
        .filter(field -> field.getName().equals(name) || field.getJsonName().equals(name))
        .findAny()
        .orElse(null);
  }
}
