package io.tickwell.server.raft.transport;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.time.Duration;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedInputStream;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedOutputStream;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;
import org.apache.ratis.thirdparty.com.google.protobuf.Parser;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;

/**
 * One connection, used by one thread at a time. A frame is a byte for its kind, a four-byte length
 * and a protobuf message. Each request is answered before the next is sent.
 */
final class Wire implements Closeable {
  /** The first frame, a {@link Greeting}. Its number is the protocol's version. */
  static final byte HELLO = 1;

  static final byte VOTE = 'V';
  static final byte APPEND = 'A';
  static final byte SNAPSHOT = 'S';
  static final byte ELECT = 'E';
  static final byte REPLY = 'R';
  static final byte FAULT = 'F';

  private static final int LARGEST_FRAME = 8 << 20;
  private static final int LARGEST_GREETING = 1024;
  private static final int WRITE_BUFFER_BYTES = 128 * 1024;

  /** A frame that has been read. */
  record Frame(byte kind, ByteString body) {
    /** The message shares the frame's memory, which spares a copy of each log entry. */
    <M> M parse(Parser<M> parser) throws IOException {
      CodedInputStream input = body.newCodedInput();
      input.enableAliasing(true);
      return parser.parseFrom(input);
    }
  }

  private final Socket socket;
  private final DataInputStream input;
  private final CodedOutputStream output;
  private volatile long deadlineNanos;

  /** The socket must be a channel's, so that an interrupt or a close ends a read or a write. */
  Wire(Socket socket, Duration patience) throws IOException {
    this.socket = socket;
    allow(patience);
    socket.setTcpNoDelay(true);
    input = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    output = CodedOutputStream.newInstance(socket.getOutputStream(), WRITE_BUFFER_BYTES);
  }

  /** Sets how long it may be from now until the connection is closed as stuck or idle. */
  void allow(Duration patience) {
    deadlineNanos = System.nanoTime() + patience.toNanos();
  }

  boolean isOverdue() {
    return System.nanoTime() - deadlineNanos > 0;
  }

  void write(byte kind, MessageLite message) throws IOException {
    output.writeRawByte(kind);
    output.writeFixed32NoTag(message.getSerializedSize());
    message.writeTo(output);
    output.flush();
  }

  Frame read() throws IOException {
    return read(LARGEST_FRAME);
  }

  /** As {@link #read}, from a stranger, who must not be able to make this node allocate much. */
  Frame readGreeting() throws IOException {
    return read(LARGEST_GREETING);
  }

  private Frame read(int limit) throws IOException {
    byte kind = input.readByte();
    int length = Integer.reverseBytes(input.readInt());
    if (length < 0 || length > limit) {
      throw new ProtocolException("the other end is not a Tickwell node");
    }
    byte[] body = new byte[length];
    input.readFully(body);
    return new Frame(kind, UnsafeByteOperations.unsafeWrap(body));
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
