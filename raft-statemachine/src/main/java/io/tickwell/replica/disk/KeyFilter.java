package io.tickwell.replica.disk;

import com.google.common.primitives.Ints;
import io.tickwell.replica.rows.RowLayout;

/**
 * A Bloom filter over row keys. A key's bits share one word, so that it costs one cache miss. One
 * thread adds; any may ask about the keys whose adding it has seen.
 */
final class KeyFilter {
  private static final long MIX = 0x9E3779B97F4A7C15L;

  private final long[] words;

  KeyFilter(long bytes) {
    words = new long[Ints.checkedCast(Math.max(1, bytes / Long.BYTES))];
  }

  void add(byte table, long point) {
    long hash = hash(table, point);
    words[word(hash)] |= bits(hash);
  }

  void add(byte[] key) {
    add(key[0], RowLayout.getLong(key, 1));
  }

  boolean mayContain(byte[] key) {
    long hash = hash(key[0], RowLayout.getLong(key, 1));
    return (~words[word(hash)] & bits(hash)) == 0;
  }

  /** A shard's points share their highest bits. */
  private static long hash(byte table, long point) {
    return (point + table) * MIX;
  }

  private int word(long hash) {
    return (int) (((hash >>> Integer.SIZE) * words.length) >>> Integer.SIZE);
  }

  /** A shift takes six bits of its distance. */
  private static long bits(long hash) {
    return 1L << hash | 1L << (hash >>> 6) | 1L << (hash >>> 12) | 1L << (hash >>> 18);
  }
}
