package io.tickwell.replica.rows;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Reads and writes the header of a row's write, as {@code LogEntry.writes} lays it out. It is not a
 * message, because every replica would then make objects for each task that it applies.
 */
public final class RowLayout {
  public static final int HEADER_BYTES = 32;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private static final int OLD_SLOT = 6;
  private static final int NEW_SLOT = 14;
  private static final int KEEP_UNTIL = 22;
  private static final int LAST_EIGHT = 24;

  private RowLayout() {}

  /** The fields are written in order, since each store is wider than some of them. */
  static void putHeader(
      byte[] data,
      int row,
      int keyLength,
      int valueLength,
      long oldSlot,
      long newSlot,
      long keepUntil,
      int oldLength) {
    putLong(data, row, (long) keyLength << 48 | Integer.toUnsignedLong(valueLength) << 16);
    putLong(data, row + OLD_SLOT, oldSlot);
    putLong(data, row + NEW_SLOT, newSlot);
    putLong(data, row + KEEP_UNTIL, keepUntil << 16);
    putLong(data, row + LAST_EIGHT, keepUntil << 32 | oldLength);
  }

  public static int keyStart(int row) {
    return row + HEADER_BYTES;
  }

  public static int keyLength(byte[] data, int row) {
    return (int) (getLong(data, row) >>> 48);
  }

  /** Negative if the row is deleted. */
  public static int valueLength(byte[] data, int row) {
    return (int) (getLong(data, row) >>> 16);
  }

  /** Where the next write starts. */
  public static int end(byte[] data, int row) {
    return keyStart(row) + keyLength(data, row) + Math.max(0, valueLength(data, row));
  }

  public static long oldSlot(byte[] data, int row) {
    return getLong(data, row + OLD_SLOT);
  }

  public static void setOldSlot(byte[] data, int row, long slot) {
    putLong(data, row + OLD_SLOT, slot);
  }

  public static long newSlot(byte[] data, int row) {
    return getLong(data, row + NEW_SLOT);
  }

  public static void setNewSlot(byte[] data, int row, long slot) {
    putLong(data, row + NEW_SLOT, slot);
  }

  public static long keepUntil(byte[] data, int row) {
    return getLong(data, row + KEEP_UNTIL) >>> 16;
  }

  public static int oldLength(byte[] data, int row) {
    return (int) getLong(data, row + LAST_EIGHT);
  }

  public static long getLong(byte[] data, int at) {
    return (long) LONGS.get(data, at);
  }

  public static void putLong(byte[] data, int at, long value) {
    LONGS.set(data, at, value);
  }
}
