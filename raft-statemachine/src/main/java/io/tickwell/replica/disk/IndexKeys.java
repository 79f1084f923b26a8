package io.tickwell.replica.disk;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.tickwell.protocol.TaskKey;
import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.RowLayout;
import io.tickwell.replica.rows.Table;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Keys of the index column family. A task's is: queue length, queue, slot, ring point, id. A lapse
 * list's starts with a zero, which no queue's length is, and the age at which to read it.
 */
final class IndexKeys {
  private IndexKeys() {}

  static byte[] of(String queue, IndexEntry entry) {
    TaskKey task = entry.task();
    if (task != null) {
      return of(Table.TASKS.key(task), entry.slot());
    }
    return ByteBuffer.allocate(1 + queue.length() + Long.BYTES)
        .put((byte) queue.length())
        .put(queue.getBytes(US_ASCII))
        .putLong(entry.slot())
        .array();
  }

  static byte[] of(byte[] rowKey, long slot) {
    int idOffset = Table.NAME_OFFSET + 1 + Byte.toUnsignedInt(rowKey[Table.NAME_OFFSET]);
    int slotOffset = idOffset - Table.NAME_OFFSET;
    byte[] key = new byte[rowKey.length - 1 + Long.BYTES];
    System.arraycopy(rowKey, Table.NAME_OFFSET, key, 0, slotOffset);
    RowLayout.putLong(key, slotOffset, slot);
    RowLayout.putLong(key, slotOffset + Long.BYTES, RowLayout.getLong(rowKey, 1));
    System.arraycopy(rowKey, idOffset, key, slotOffset + 2 * Long.BYTES, rowKey.length - idOffset);
    return key;
  }

  static IndexEntry decode(byte[] key) {
    int slotOffset = 1 + Byte.toUnsignedInt(key[0]);
    int idOffset = slotOffset + 2 * Long.BYTES;
    byte[] name = Arrays.copyOf(key, key.length - 2 * Long.BYTES);
    System.arraycopy(key, idOffset, name, slotOffset, key.length - idOffset);
    return new IndexEntry(RowLayout.getLong(key, slotOffset), TaskKey.ofName(name));
  }

  /** The log index and part number only keep lists of one age apart. */
  static byte[] lapseList(long age, long logIndex, int part) {
    return ByteBuffer.allocate(1 + 2 * Long.BYTES + Integer.BYTES)
        .put((byte) 0)
        .putLong(age)
        .putLong(logIndex)
        .putInt(part)
        .array();
  }
}
