package io.tickwell.server.raft.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.thirdparty.com.google.protobuf.StringValue;
import org.junit.jupiter.params.provider.MethodSource;

class WireFuzzTest {
  private static final int HEADER_BYTES = 5;

  static Stream<byte[]> streams() throws IOException {
    MemorySocket socket = new MemorySocket(new byte[0]);
    try (Wire wire = new Wire(socket, Duration.ZERO)) {
      wire.write(Wire.HELLO, new Greeting("n1", "n2", "cluster").toMessage());
      wire.write(Wire.APPEND, AppendEntriesRequestProto.newBuilder().setLeaderTerm(3).build());
    }
    return Stream.of(
        socket.written.toByteArray(),
        "GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8),
        new byte[] {Wire.VOTE, -1, -1, -1, -1});
  }

  @MethodSource("streams")
  @FuzzTest(maxDuration = "15s")
  void anyStreamGivesItsOwnBytesAsFramesAndThenAnIoException(byte @NotNull [] stream) {
    assertThatThrownBy(
            () -> {
              try (Wire wire = new Wire(new MemorySocket(stream), Duration.ZERO)) {
                for (int start = 0; start <= stream.length; ) {
                  Wire.Frame frame = wire.read();
                  int end = start + HEADER_BYTES + frame.body().size();
                  assertThat(frame.kind()).isEqualTo(stream[start]);
                  assertThat(frame.body().toByteArray())
                      .isEqualTo(Arrays.copyOfRange(stream, start + HEADER_BYTES, end));
                  if (frame.kind() == Wire.HELLO) {
                    StringValue hello = frame.parse(StringValue.parser());
                    assertThat(Greeting.read(hello).toMessage().getValue())
                        .isEqualTo(hello.getValue());
                  }
                  start = end;
                }
              }
            })
        .isInstanceOf(IOException.class);
  }

  /** Connected to nothing. */
  private static final class MemorySocket extends Socket {
    private final ByteArrayOutputStream written = new ByteArrayOutputStream();
    private final byte[] incoming;

    MemorySocket(byte[] incoming) {
      this.incoming = incoming;
    }

    @Override
    public InputStream getInputStream() {
      return new ByteArrayInputStream(incoming);
    }

    @Override
    public OutputStream getOutputStream() {
      return written;
    }

    @Override
    public void setTcpNoDelay(boolean on) {}
  }
}
