package io.tickwell.server.raft.transport;

import com.google.common.base.Splitter;
import java.net.ProtocolException;
import java.util.List;
import org.apache.ratis.thirdparty.com.google.protobuf.StringValue;

/** What each end of a new connection says of itself. */
record Greeting(String from, String to, String clusterId) {
  static Greeting read(StringValue message) throws ProtocolException {
    List<String> words = Splitter.on(' ').splitToList(message.getValue());
    if (words.size() != 3) {
      throw new ProtocolException("the other end is not a Tickwell node");
    }
    return new Greeting(words.get(0), words.get(1), words.get(2));
  }

  StringValue toMessage() {
    return StringValue.of(String.join(" ", from, to, clusterId));
  }
}
