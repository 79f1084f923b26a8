package io.tickwell.replica.rows;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.MessageLite;
import com.google.protobuf.UnsafeByteOperations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Gathers the writes of one log entry. */
public final class RowBatch {
  private byte[] data;
  private int size;

  public RowBatch() {
    this(0);
  }

  /** Starts with room for a little more than this. */
  public RowBatch(int expectedBytes) {
    data = new byte[512 + expectedBytes + expectedBytes / 8];
  }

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
    int valueStart = RowLayout.keyStart(size) + key.length;
    int end = valueStart + valueLength;
    if (end > data.length) {
      data = Arrays.copyOf(data, Math.max(end, data.length * 2));
    }
    RowLayout.putHeader(
        data,
        size,
        key.length,
        value == null ? -1 : valueLength,
        oldSlot,
        newSlot,
        keepUntil,
        oldLength);
    System.arraycopy(key, 0, data, RowLayout.keyStart(size), key.length);
    if (value != null) {
      try {
        value.writeTo(CodedOutputStream.newInstance(data, valueStart, valueLength));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    size = end;
  }

  public int bytes() {
    return size;
  }

  /** Ends the batch: the result shares its memory. */
  public ByteString build() {
    return UnsafeByteOperations.unsafeWrap(data, 0, size);
  }
}
