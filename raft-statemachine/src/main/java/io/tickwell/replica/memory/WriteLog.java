package io.tickwell.replica.memory;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.ByteString;
import io.tickwell.replica.rows.RowLayout;
import io.tickwell.replica.rows.Table;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The writes of a layer's entries, as they came, in a few large chunks. So the garbage collector
 * has no object per task to copy. A row is named by its address: its chunk, above its place there.
 */
public final class WriteLog {
  private static final int OFFSET_BITS = 21;
  private static final int OFFSET_MASK = (1 << OFFSET_BITS) - 1;

  /** Leaves room for the array's header, so that it fills a whole number of the heap's regions. */
  private static final int CHUNK_BYTES = (1 << OFFSET_BITS) - 64;

  private static final int PREFETCH_ROWS = 64;

  /** The slot of a write that a later one has replaced. */
  private static final long REPLACED = Long.MIN_VALUE;

  private final Deque<byte[]> spare;
  private final IntArrayList ends = new IntArrayList();
  private byte[][] chunks = new byte[0][];
  private long bytes;

  /** Keeps the compiler from dropping reads that are made only for the cache's sake. */
  @SuppressWarnings("unused")
  private long prefetched;

  /** Takes full-sized chunks from the spare ones before it makes any. */
  WriteLog(Deque<byte[]> spare) {
    this.spare = spare;
  }

  /** Copies an entry's writes in, and returns the address of the first. */
  int append(ByteString writes) {
    checkArgument(writes.size() <= CHUNK_BYTES, "a log entry is too large");
    int last = chunks.length - 1;
    if (last < 0 || ends.getInt(last) + writes.size() > chunks[last].length) {
      last++;
      long size = Math.max(4096, 4 * bytes + writes.size());
      chunks = Arrays.copyOf(chunks, last + 1);
      chunks[last] = spare.isEmpty() ? new byte[(int) Math.min(size, CHUNK_BYTES)] : spare.pop();
      ends.add(0);
    }
    int start = ends.getInt(last);
    writes.copyTo(chunks[last], start);
    ends.set(last, start + writes.size());
    bytes += writes.size();
    return last << OFFSET_BITS | start;
  }

  long bytes() {
    return bytes;
  }

  /** Gives its chunks to later layers. It must not be read again. */
  void recycle() {
    spare.clear();
    Arrays.stream(chunks).filter(chunk -> chunk.length == CHUNK_BYTES).forEach(spare::push);
    chunks = new byte[0][];
  }

  /** Visits the latest write to each row, in the order that they came. */
  public void forEachRow(IntConsumer action) {
    for (int chunk = 0; chunk < chunks.length; chunk++) {
      byte[] data = chunks[chunk];
      for (int at = 0, end = ends.getInt(chunk); at < end; at = RowLayout.end(data, at)) {
        if (RowLayout.newSlot(data, at) != REPLACED) {
          action.accept(chunk << OFFSET_BITS | at);
        }
      }
    }
  }

  /** The later write takes over what the earlier knew of the layers beneath. */
  void replace(int earlier, int later) {
    RowLayout.setOldSlot(chunk(later), offset(later), olderSlot(earlier));
    RowLayout.setNewSlot(chunk(earlier), offset(earlier), REPLACED);
  }

  /** The address after this write, within its entry. */
  int next(int row) {
    return row - offset(row) + RowLayout.end(chunk(row), offset(row));
  }

  public byte[] key(int row) {
    return Arrays.copyOfRange(chunk(row), keyStart(row), keyEnd(row));
  }

  /** Null if the row is deleted. */
  public byte @Nullable [] value(int row) {
    int length = RowLayout.valueLength(chunk(row), offset(row));
    int start = keyEnd(row);
    return length < 0 ? null : Arrays.copyOfRange(chunk(row), start, start + length);
  }

  /** The slot that older layers and the disk give the row. */
  public long olderSlot(int row) {
    return RowLayout.oldSlot(chunk(row), offset(row));
  }

  /** One that is not indexed, if the write has been replaced. */
  public long slot(int row) {
    return RowLayout.newSlot(chunk(row), offset(row));
  }

  public long keepUntil(int row) {
    return RowLayout.keepUntil(chunk(row), offset(row));
  }

  /**
   * The row that this write replaces, with the index entry that it moves and the tombstone for
   * that.
   */
  int replacedBytes(int row) {
    int value = RowLayout.oldLength(chunk(row), offset(row));
    int keys = olderSlot(row) == slot(row) ? 1 : 3;
    return value == 0 ? 0 : value + keys * RowLayout.keyLength(chunk(row), offset(row));
  }

  public byte table(int row) {
    return chunk(row)[keyStart(row)];
  }

  /** The key's well-mixed bytes, after its table's. */
  public long point(int row) {
    return RowLayout.getLong(chunk(row), keyStart(row) + 1);
  }

  /** The queue of a task's row. */
  String queue(int row) {
    int name = keyStart(row) + Table.NAME_OFFSET;
    return new String(chunk(row), name + 1, Byte.toUnsignedInt(chunk(row)[name]), US_ASCII);
  }

  boolean inSameQueue(int a, int b) {
    int nameA = keyStart(a) + Table.NAME_OFFSET;
    int nameB = keyStart(b) + Table.NAME_OFFSET;
    int length = 1 + Byte.toUnsignedInt(chunk(a)[nameA]);
    return chunk(a)[nameA] == chunk(b)[nameB]
        && Arrays.equals(chunk(a), nameA, nameA + length, chunk(b), nameB, nameB + length);
  }

  boolean hasKey(int row, byte[] key, int from, int to) {
    return Arrays.equals(chunk(row), keyStart(row), keyEnd(row), key, from, to);
  }

  boolean haveSameKey(int a, int b) {
    return hasKey(a, chunk(b), keyStart(b), keyEnd(b));
  }

  int compareKeys(int a, int b) {
    return Arrays.compareUnsigned(
        chunk(a), keyStart(a), keyEnd(a), chunk(b), keyStart(b), keyEnd(b));
  }

  /**
   * Brings the next few rows into the processor's cache, when it is their turn. A loop that does
   * nothing else waits for all their misses at once, where reading each would wait one by one.
   */
  void prefetch(long[] rows, int from, int to) {
    if (from % PREFETCH_ROWS == 0) {
      long sum = 0;
      for (int i = from, end = Math.min(to, from + PREFETCH_ROWS); i < end; i++) {
        byte[] data = chunk((int) rows[i]);
        int start = offset((int) rows[i]);
        int last = data.length - 1;
        sum +=
            data[start]
                + data[Math.min(start + 64, last)]
                + data[Math.min(start + 128, last)]
                + data[Math.min(start + 192, last)];
      }
      prefetched = sum;
    }
  }

  private byte[] chunk(int row) {
    return chunks[row >>> OFFSET_BITS];
  }

  private int keyEnd(int row) {
    return keyStart(row) + RowLayout.keyLength(chunk(row), offset(row));
  }

  private static int keyStart(int row) {
    return RowLayout.keyStart(offset(row));
  }

  private static int offset(int row) {
    return row & OFFSET_MASK;
  }
}
