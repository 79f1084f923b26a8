package io.tickwell.replica.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import io.tickwell.protocol.TaskKey;
import java.util.Arrays;

/**
 * The kinds of row. A key is the table's byte, eight well-mixed bytes, and a name. For a task or a
 * hold the eight bytes are its ring point, so an arc of the ring is a range of keys.
 */
public enum Table {
  /** {@code AnswerRecord}s. */
  ANSWERS('A'),
  /** The catalog's {@code ClusterMap}; in a shard, how far the changes to queues have got. */
  CATALOG('C'),
  /** {@code Tombstone}s. */
  TOMBSTONES('D'),
  /** Rows that exist only to have an entry in {@link IndexLane#EXPIRING}. */
  EXPIRIES('E'),
  /** {@code QueueConfig}s. */
  CONFIGS('G'),
  /** {@code HoldRecord}s. */
  HOLDS('H'),
  /** The replica's {@code Progress}. */
  PROGRESS('P'),
  /** {@code QueueRecord}s. */
  QUEUES('Q'),
  /** As {@link #EXPIRIES}, for {@link IndexLane#RETRYING}. */
  RETRIES('R'),
  /** {@code SessionRecord}s. */
  SESSIONS('S'),
  /** {@code TaskRecord}s. */
  TASKS('T');

  public static final int NAME_OFFSET = 1 + Long.BYTES;

  private final byte prefix;

  Table(char prefix) {
    this.prefix = (byte) prefix;
  }

  public byte prefix() {
    return prefix;
  }

  /** Whether nothing of the table's rows but their index entries need be kept. */
  public static boolean isIndexOnly(byte prefix) {
    return prefix == EXPIRIES.prefix || prefix == RETRIES.prefix;
  }

  public byte[] key(TaskKey task) {
    return withHeader(task.nameAfter(NAME_OFFSET), task.point());
  }

  public byte[] key(String name) {
    byte[] bytes = name.getBytes(UTF_8);
    long mixed = Hashing.farmHashFingerprint64().hashBytes(bytes).asLong();
    return withHeader(Bytes.concat(new byte[NAME_OFFSET], bytes), mixed);
  }

  public byte[] key(HashCode digest) {
    return Bytes.concat(new byte[] {prefix}, digest.asBytes());
  }

  /** The task that a key of {@link #TASKS} or {@link #HOLDS} names. */
  public static TaskKey taskOf(byte[] key) {
    return TaskKey.ofName(Arrays.copyOfRange(key, NAME_OFFSET, key.length));
  }

  private byte[] withHeader(byte[] key, long mixed) {
    key[0] = prefix;
    RowLayout.putLong(key, 1, mixed);
    return key;
  }
}
