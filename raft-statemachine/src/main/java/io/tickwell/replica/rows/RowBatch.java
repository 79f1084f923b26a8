package io.tickwell.replica.rows;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.MessageLite;
import com.google.protobuf.UnsafeByteOperations;
import io.tickwell.stored.v1.RowWrites;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Gathers the writes of one log entry. */
public final class RowBatch {
  private static final int COLUMN_BYTES = 36;

  private final RowWrites.Builder columns = RowWrites.newBuilder();
  private byte[] data = new byte[512];
  private int size;

  public void put(byte[] key, MessageLite value) {
    write(key, value, IndexSlot.NONE, IndexSlot.NONE, 0);
  }

  public void delete(byte[] key) {
    write(key, null, IndexSlot.NONE, IndexSlot.NONE, 0);
  }

  /** Puts a row, or deletes it if the value is null, and moves it in the index. */
  public void write(
      byte[] key, @Nullable MessageLite value, long oldSlot, long newSlot, long keepUntil) {
    replace(key, 0, value, oldSlot, newSlot, keepUntil);
  }

  /** As {@link #write}, over a value of a known size. */
  public void replace(
      byte[] key,
      int oldLength,
      @Nullable MessageLite value,
      long oldSlot,
      long newSlot,
      long keepUntil) {
    int valueLength = value == null ? 0 : value.getSerializedSize();
    int end = size + key.length + valueLength;
    if (end > data.length) {
      data = Arrays.copyOf(data, Math.max(end, data.length * 4));
    }
    System.arraycopy(key, 0, data, size, key.length);
    if (value != null) {
      try {
        value.writeTo(CodedOutputStream.newInstance(data, size + key.length, valueLength));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    size = end;
    columns
        .addKeyLength(key.length)
        .addValueLength(value == null ? -1 : valueLength)
        .addOldLength(oldLength)
        .addOldSlot(oldSlot)
        .addNewSlot(newSlot)
        .addKeepUntil(keepUntil);
  }

  /** At least the size of the built message. */
  public int bytes() {
    return size + columns.getKeyLengthCount() * COLUMN_BYTES;
  }

  /** Ends the batch: the result shares its memory. */
  public RowWrites build() {
    return columns.setData(UnsafeByteOperations.unsafeWrap(data, 0, size)).build();
  }
}
