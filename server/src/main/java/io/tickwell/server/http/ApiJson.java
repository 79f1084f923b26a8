package io.tickwell.server.http;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.MessageOrBuilder;
import com.google.protobuf.util.JsonFormat;
import java.io.UncheckedIOException;
import java.util.function.IntConsumer;

/**
 * The API's JSON: protobuf's mapping, with zero values written out so that readers need no
 * defaults.
 */
public final class ApiJson {
  private static final JsonFormat.Printer PRINTER =
      JsonFormat.printer().alwaysPrintFieldsWithNoPresence().omittingInsignificantWhitespace();

  private ApiJson() {}

  /** The message on one line. */
  public static String print(MessageOrBuilder message) {
    try {
      return PRINTER.print(message);
    } catch (InvalidProtocolBufferException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Reads a message of the prototype's type. An unknown field is an error.
   *
   * @param admit is told how many values there are before they take any memory, and may refuse
   */
  static Message parse(String json, Message prototype, IntConsumer admit)
      throws InvalidProtocolBufferException {
    admit.accept(StrictJson.check(json, prototype.getDescriptorForType()));
    Message.Builder message = prototype.newBuilderForType();
    JsonFormat.parser().merge(json, message);
    return message.build();
  }
}
