package io.tickwell.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A task's queue and id, with its point on the ring. Keys sort by point, then by name.
 *
 * <p>The name is one byte holding the queue's length, the queue, and the id in UTF-8. The point is
 * the name's FarmHash fingerprint. Stored data depends on both, so neither can ever change.
 */
public final class TaskKey implements Comparable<TaskKey> {
  private final long point;
  private final byte[] name;

  private TaskKey(long point, byte[] name) {
    this.point = point;
    this.name = name;
  }

  /** The key of a task in a queue whose name is valid. */
  public static TaskKey of(String queue, String id) {
    byte[] queueBytes = queue.getBytes(US_ASCII);
    byte[] idBytes = id.getBytes(UTF_8);
    byte[] name = new byte[1 + queueBytes.length + idBytes.length];
    name[0] = (byte) queueBytes.length;
    System.arraycopy(queueBytes, 0, name, 1, queueBytes.length);
    System.arraycopy(idBytes, 0, name, 1 + queueBytes.length, idBytes.length);
    return ofName(name);
  }

  /** The key whose name is these bytes, which it keeps. */
  public static TaskKey ofName(byte[] name) {
    return new TaskKey(Hashing.farmHashFingerprint64().hashBytes(name).asLong(), name);
  }

  /** The position on the ring, to be compared unsigned. */
  public long point() {
    return point;
  }

  public String queue() {
    return new String(name, 1, idOffset() - 1, US_ASCII);
  }

  public String id() {
    return new String(name, idOffset(), name.length - idOffset(), UTF_8);
  }

  /** As {@link #queue}, for a message that would otherwise have to encode it. */
  public ByteString queueBytes() {
    return ByteString.copyFrom(name, 1, idOffset() - 1);
  }

  /** As {@link #id}, in the same way. */
  public ByteString idBytes() {
    return ByteString.copyFrom(name, idOffset(), name.length - idOffset());
  }

  public int nameLength() {
    return name.length;
  }

  /** A new array that ends with the name, after this many zeros for the caller to fill. */
  public byte[] nameAfter(int headerBytes) {
    byte[] bytes = new byte[headerBytes + name.length];
    System.arraycopy(name, 0, bytes, headerBytes, name.length);
    return bytes;
  }

  /** As comparing {@link #queue}, without making a string. */
  public boolean isInQueueOf(TaskKey other) {
    return Arrays.equals(name, 0, idOffset(), other.name, 0, other.idOffset());
  }

  private int idOffset() {
    return 1 + Byte.toUnsignedInt(name[0]);
  }

  @Override
  public int compareTo(TaskKey other) {
    int byPoint = Long.compareUnsigned(point, other.point);
    return byPoint != 0 ? byPoint : Arrays.compareUnsigned(name, other.name);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TaskKey key && point == key.point && Arrays.equals(name, key.name);
  }

  @Override
  public int hashCode() {
    return (int) point;
  }

  @Override
  public String toString() {
    return queue() + "/" + id();
  }
}
