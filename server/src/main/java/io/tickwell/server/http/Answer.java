package io.tickwell.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.protobuf.MessageOrBuilder;
import com.google.protobuf.Struct;
import com.google.protobuf.util.Values;
import com.sun.net.httpserver.HttpExchange;
import io.grpc.Status;
import java.io.IOException;

/** An HTTP response. */
record Answer(int status, String contentType, String body) {
  /** A parser's complaint may quote any amount of the request. */
  private static final int LONGEST_MESSAGE = 500;

  static Answer text(int status, String line) {
    return new Answer(status, "text/plain; charset=utf-8", line + "\n");
  }

  static Answer json(int status, MessageOrBuilder message) {
    return new Answer(status, "application/json", ApiJson.print(message) + "\n");
  }

  /** An error as the Connect protocol has it. */
  static Answer error(Status status) {
    return error(httpStatus(status.getCode()), status);
  }

  static Answer error(int httpStatus, Status status) {
    String code =
        status.getCode() == Status.Code.CANCELLED
            ? "canceled"
            : Ascii.toLowerCase(status.getCode().name());
    String message =
        Ascii.truncate(Strings.nullToEmpty(status.getDescription()), LONGEST_MESSAGE, "...");
    return json(
        httpStatus,
        Struct.newBuilder()
            .putFields("code", Values.of(code))
            .putFields("message", Values.of(message)));
  }

  void send(HttpExchange exchange) throws IOException {
    byte[] bytes = body.getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", contentType);
    exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
    boolean head = exchange.getRequestMethod().equals("HEAD");
    exchange.sendResponseHeaders(status, head ? -1 : bytes.length);
    if (!head) {
      exchange.getResponseBody().write(bytes);
    }
  }

  private static int httpStatus(Status.Code code) {
    return switch (code) {
      case INVALID_ARGUMENT, FAILED_PRECONDITION, OUT_OF_RANGE -> 400;
      case UNAUTHENTICATED -> 401;
      case PERMISSION_DENIED -> 403;
      case NOT_FOUND -> 404;
      case ALREADY_EXISTS, ABORTED -> 409;
      case RESOURCE_EXHAUSTED -> 429;
      case CANCELLED -> 499;
      case UNIMPLEMENTED -> 501;
      case UNAVAILABLE -> 503;
      case DEADLINE_EXCEEDED -> 504;
      default -> 500;
    };
  }
}
