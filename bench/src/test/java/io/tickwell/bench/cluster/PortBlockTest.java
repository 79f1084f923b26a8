package io.tickwell.bench.cluster;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;

class PortBlockTest {
  @Test
  void staysReservedWhileItsNodeIsDown() throws IOException {
    try (PortBlock block = PortBlock.reserve()) {
      assertThatThrownBy(() -> PortBlock.reserve(block.port())).isInstanceOf(BindException.class);
    }
  }

  @Test
  void refusesABlockWithOneBusyPort() throws IOException {
    PortBlock block = PortBlock.reserve();
    try (ServerSocket raft =
        new ServerSocket(block.port() + 2, 1, InetAddress.getByName(PortBlock.HOST))) {
      block.close();
      assertThatThrownBy(() -> PortBlock.reserve(raft.getLocalPort() - 2))
          .isInstanceOf(BindException.class);
    }
  }
}
