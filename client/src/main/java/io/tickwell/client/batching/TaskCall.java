package io.tickwell.client.batching;

import com.google.protobuf.Message;
import io.grpc.Deadline;
import io.tickwell.protocol.TaskKey;
import org.jspecify.annotations.Nullable;

/** One call on one task, from when it is queued until it is answered. */
final class TaskCall {
  /** A tag and a length, inside a batch. */
  private static final int FRAMING_BYTES = 4;

  final Operation operation;
  final TaskKey key;
  final Message request;
  final int bytes;
  final Answers<?> answers;
  final int position;
  final Deadline deadline;

  /** The next call on the same task, which waits for this one. */
  @Nullable TaskCall next;

  TaskCall(
      Operation operation,
      TaskKey key,
      Message request,
      Answers<?> answers,
      int position,
      Deadline deadline) {
    this.operation = operation;
    this.key = key;
    this.request = request;
    this.bytes = bytesOf(request);
    this.answers = answers;
    this.position = position;
    this.deadline = deadline;
  }

  static int bytesOf(Message request) {
    return request.getSerializedSize() + FRAMING_BYTES;
  }
}
