package io.tickwell.server.api;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.WireFormat;
import io.grpc.KnownLength;
import io.grpc.MethodDescriptor;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import io.grpc.Status;
import io.tickwell.protocol.Limits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Counts a large request's fields before parsing it. Two bytes on the wire can become an object of
 * a hundred, so a request's size alone does not bound its memory.
 */
final class FieldCounter<Q> implements MethodDescriptor.PrototypeMarshaller<Q> {
  /** Whatever a smaller request holds, its size bounds it closely enough. */
  private static final int LARGE_BYTES = 128 * 1024;

  private final MethodDescriptor.PrototypeMarshaller<Q> parser;
  private final IntPredicate admit;

  private FieldCounter(MethodDescriptor.PrototypeMarshaller<Q> parser, IntPredicate admit) {
    this.parser = parser;
    this.admit = admit;
  }

  /** The service, with each large request that is not admitted replaced by an empty one. */
  static ServerServiceDefinition guard(ServerServiceDefinition service, IntPredicate admit) {
    List<ServerMethodDefinition<?, ?>> methods =
        service.getMethods().stream()
            .<ServerMethodDefinition<?, ?>>map(method -> guard(method, admit))
            .toList();
    ServiceDescriptor.Builder descriptor =
        ServiceDescriptor.newBuilder(service.getServiceDescriptor().getName())
            .setSchemaDescriptor(service.getServiceDescriptor().getSchemaDescriptor());
    methods.forEach(method -> descriptor.addMethod(method.getMethodDescriptor()));
    ServerServiceDefinition.Builder guarded = ServerServiceDefinition.builder(descriptor.build());
    methods.forEach(guarded::addMethod);
    return guarded.build();
  }

  private static <Q, R> ServerMethodDefinition<Q, R> guard(
      ServerMethodDefinition<Q, R> method, IntPredicate admit) {
    MethodDescriptor<Q, R> plain = method.getMethodDescriptor();
    FieldCounter<Q> counter =
        new FieldCounter<>(
            (MethodDescriptor.PrototypeMarshaller<Q>) plain.getRequestMarshaller(), admit);
    return ServerMethodDefinition.create(
        plain.toBuilder(counter, plain.getResponseMarshaller()).build(),
        method.getServerCallHandler());
  }

  @Override
  public Q parse(InputStream stream) {
    try {
      if (stream instanceof KnownLength && stream.available() < LARGE_BYTES) {
        return parser.parse(stream);
      }
      byte[] bytes = stream.readNBytes(Limits.MESSAGE_BYTES);
      int fields =
          count(
              CodedInputStream.newInstance(bytes),
              ((Message) getMessagePrototype()).getDescriptorForType());
      return admit.test(fields)
          ? parser.parse(new ByteArrayInputStream(bytes))
          : getMessagePrototype();
    } catch (IOException e) {
      throw Status.INTERNAL
          .withDescription("the request is not valid protobuf")
          .withCause(e)
          .asRuntimeException();
    }
  }

  @Override
  public InputStream stream(Q message) {
    return parser.stream(message);
  }

  @Override
  public Q getMessagePrototype() {
    return requireNonNull(parser.getMessagePrototype());
  }

  @Override
  public Class<Q> getMessageClass() {
    return parser.getMessageClass();
  }

  private static int count(CodedInputStream input, Descriptor type) throws IOException {
    int fields = 0;
    for (int tag; (tag = input.readTag()) != 0; fields++) {
      FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
      int wireType = WireFormat.getTagWireType(tag);
      if (wireType == WireFormat.WIRETYPE_START_GROUP) {
        throw new InvalidProtocolBufferException("the API has no groups");
      }
      if (field != null
          && field.getJavaType() == FieldDescriptor.JavaType.MESSAGE
          && wireType == WireFormat.WIRETYPE_LENGTH_DELIMITED) {
        int outer = input.pushLimit(input.readRawVarint32());
        fields += count(input, field.getMessageType());
        input.popLimit(outer);
      } else {
        input.skipField(tag);
      }
    }
    return fields;
  }
}
