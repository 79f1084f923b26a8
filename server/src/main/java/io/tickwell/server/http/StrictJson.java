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
import io.tickwell.protocol.Limits;
import io.tickwell.server.api.Admission;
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
  private final JsonReader reader;
  private int values;

  private StrictJson(String json) {
    reader = new JsonReader(new StringReader(json));
    reader.setStrictness(Strictness.STRICT);
  }

  /** Reads the text without keeping any of it, and returns how many values it holds. */
  static int check(String json, Descriptor type) throws InvalidProtocolBufferException {
    return new StrictJson(json).document(type);
  }

  private int document(Descriptor type) throws InvalidProtocolBufferException {
    try {
      object(name -> field(type, name));
      checkState(reader.peek() == JsonToken.END_DOCUMENT);
      return values;
    } catch (MalformedJsonException | EOFException | IllegalStateException e) {
      throw new InvalidProtocolBufferException(
          "it is not one well-formed JSON object of the right shape, at " + reader.getPath());
    } catch (IOException e) {
      throw new InvalidProtocolBufferException(e.getMessage());
    }
  }

  private void object(Function<String, @Nullable FieldDescriptor> fields) throws IOException {
    Set<String> seen = new HashSet<>();
    reader.beginObject();
    while (reader.hasNext()) {
      String name = reader.nextName();
      if (!seen.add(name)) {
        throw new IOException(reader.getPath() + " is given twice");
      }
      FieldDescriptor field = fields.apply(name);
      if (field == null) {
        throw new IOException(reader.getPath() + " is not a field");
      }
      count();
      if (reader.peek() == JsonToken.NULL) {
        reader.skipValue();
      } else if (field.isMapField()) {
        object(key -> field.getMessageType().findFieldByName("value"));
      } else if (field.isRepeated()) {
        reader.beginArray();
        while (reader.hasNext()) {
          count();
          value(field);
        }
        reader.endArray();
      } else {
        value(field);
      }
    }
    reader.endObject();
  }

  private void value(FieldDescriptor field) throws IOException {
    Descriptor message =
        field.getJavaType() == FieldDescriptor.JavaType.MESSAGE ? field.getMessageType() : null;
    if (Timestamp.getDescriptor().equals(message)) {
      time();
    } else if (message != null && !message.getFile().getPackage().equals("google.protobuf")) {
      object(name -> field(message, name));
    } else if (field.getJavaType() == FieldDescriptor.JavaType.BOOLEAN) {
      reader.skipValue();
    } else {
      checkState(reader.peek() == JsonToken.STRING || reader.peek() == JsonToken.NUMBER);
      reader.skipValue();
    }
  }

  private void count() throws IOException {
    if (++values > Limits.MESSAGE_FIELDS) {
      throw new IOException(Admission.TOO_MANY_FIELDS.getDescription());
    }
  }

  private void time() throws IOException {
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
