package io.tickwell.server.raft.storage;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.zip.CRC32C;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.StateMachineLogEntryProto;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;

/** The parts of a log file, as Ratis writes them. */
final class Segments {
  static final byte[] HEADER = "RaftLog1".getBytes(US_ASCII);

  private Segments() {}

  static byte[] record(long index, byte[] data) throws IOException {
    ByteArrayOutputStream entry = new ByteArrayOutputStream();
    LogEntryProto.newBuilder()
        .setTerm(1)
        .setIndex(index)
        .setStateMachineLogEntry(
            StateMachineLogEntryProto.newBuilder().setLogData(ByteString.copyFrom(data)))
        .build()
        .writeDelimitedTo(entry);
    CRC32C checksum = new CRC32C();
    checksum.update(entry.toByteArray());
    return Bytes.concat(entry.toByteArray(), Ints.toByteArray((int) checksum.getValue()));
  }
}
