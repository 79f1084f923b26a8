package io.tickwell.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.io.ByteStreams;
import com.google.common.net.MediaType;
import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.FutureCallback;
import com.google.common.util.concurrent.Futures;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.sun.net.httpserver.HttpExchange;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import io.tickwell.protocol.Limits;
import io.tickwell.server.api.Admission;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Maps {@code POST /SERVICE/METHOD} to any unary gRPC method, as the Connect protocol does. */
final class JsonCalls {
  /** The text and its tree are in memory beside the message. */
  private static final int TREE_FACTOR = 2;

  private static final int CHUNK_BYTES = 16 * 1024;

  private final Map<String, MethodDescriptor<Message, Message>> methods = new HashMap<>();
  private final Channel channel;
  private final Executor writers;

  @SuppressWarnings("unchecked") // Generated services take and return protobuf messages.
  JsonCalls(List<ServerServiceDefinition> services, Channel channel, Executor writers) {
    this.channel = channel;
    this.writers = writers;
    for (ServerServiceDefinition service : services) {
      for (MethodDescriptor<?, ?> method : service.getServiceDescriptor().getMethods()) {
        if (method.getType() == MethodDescriptor.MethodType.UNARY) {
          methods.put(
              "/" + method.getFullMethodName(), (MethodDescriptor<Message, Message>) method);
        }
      }
    }
  }

  /** Reads the request, which blocks, and starts the call. */
  CompletableFuture<Answer> answer(HttpExchange exchange, Admission.Ticket ticket)
      throws IOException {
    MethodDescriptor<Message, Message> method = methods.get(exchange.getRequestURI().getPath());
    if (method == null) {
      return refusal(
          404,
          Status.UNIMPLEMENTED,
          "no such method; paths are like /tickwell.v1.TimerService/AddTask");
    }
    if (!exchange.getRequestMethod().equals("POST")) {
      exchange.getResponseHeaders().set("Allow", "POST");
      return refusal(405, Status.UNIMPLEMENTED, "the method must be POST");
    }
    // A web page cannot send this type to another site without asking first.
    if (!isJson(exchange.getRequestHeaders().getFirst("Content-Type"))) {
      return refusal(415, Status.INVALID_ARGUMENT, "Content-Type must be application/json");
    }
    try {
      CallOptions options = options(exchange.getRequestHeaders().getFirst("Connect-Timeout-Ms"));
      return call(method, parse(method, read(exchange.getRequestBody(), ticket), ticket), options);
    } catch (StatusRuntimeException e) {
      return completedFuture(Answer.error(e.getStatus()));
    }
  }

  private CompletableFuture<Answer> call(
      MethodDescriptor<Message, Message> method, Message request, CallOptions options) {
    CompletableFuture<Answer> answer = new CompletableFuture<>();
    Futures.addCallback(
        ClientCalls.futureUnaryCall(channel.newCall(method, options), request),
        new FutureCallback<>() {
          @Override
          public void onSuccess(@Nullable Message response) {
            answer.complete(Answer.json(200, requireNonNull(response)));
          }

          @Override
          public void onFailure(Throwable failure) {
            answer.complete(Answer.error(Status.fromThrowable(failure)));
          }
        },
        writers);
    return answer;
  }

  private static boolean isJson(@Nullable String contentType) {
    try {
      return contentType != null
          && MediaType.parse(contentType).is(MediaType.create("application", "json"));
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private static CallOptions options(@Nullable String timeout) {
    if (timeout == null) {
      return CallOptions.DEFAULT;
    }
    Long millis = Longs.tryParse(timeout);
    if (millis == null || millis <= 0) {
      throw invalid("Connect-Timeout-Ms must be a whole number above zero");
    }
    return CallOptions.DEFAULT.withDeadlineAfter(millis, MILLISECONDS);
  }

  private static byte[] read(InputStream body, Admission.Ticket ticket) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    while (ByteStreams.limit(body, CHUNK_BYTES).transferTo(bytes) > 0) {
      if (bytes.size() > Limits.MESSAGE_BYTES) {
        throw invalid(
            "the body is over the limit of %d bytes (%d MiB)"
                .formatted(Limits.MESSAGE_BYTES, Limits.MESSAGE_BYTES >> 20));
      }
      charge(ticket, TREE_FACTOR * Admission.cost(bytes.size(), 0));
    }
    return bytes.toByteArray();
  }

  private static Message parse(
      MethodDescriptor<Message, Message> method, byte[] body, Admission.Ticket ticket) {
    Message prototype =
        ((MethodDescriptor.PrototypeMarshaller<Message>) method.getRequestMarshaller())
            .getMessagePrototype();
    try {
      String json = UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString();
      return ApiJson.parse(
          json.isEmpty() ? "{}" : json,
          requireNonNull(prototype),
          values -> charge(ticket, TREE_FACTOR * Admission.cost(body.length, values)));
    } catch (CharacterCodingException e) {
      throw invalid("the body is not UTF-8");
    } catch (InvalidProtocolBufferException e) {
      throw invalid("the body is not a valid request: " + e.getMessage());
    }
  }

  private static void charge(Admission.Ticket ticket, long heapBytes) {
    if (!ticket.raiseTo(heapBytes)) {
      throw Admission.OVERLOADED.asRuntimeException();
    }
  }

  private static StatusRuntimeException invalid(String problem) {
    return Status.INVALID_ARGUMENT.withDescription(problem).asRuntimeException();
  }

  private static CompletableFuture<Answer> refusal(int httpStatus, Status status, String problem) {
    return completedFuture(Answer.error(httpStatus, status.withDescription(problem)));
  }
}
