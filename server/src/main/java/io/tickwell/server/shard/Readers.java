package io.tickwell.server.shard;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.sun.management.OperatingSystemMXBean;
import io.tickwell.replica.rows.RowReader;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** The threads that wait for the disk in place of the shards' own. */
public final class Readers implements AutoCloseable {
  private static final int THREADS = 8;
  private static final int KEYS_AT_ONCE = 64;

  /** Less than this is taken to be cached, without the cost of asking the system for its size. */
  private static final long SMALL_BYTES = 128 << 20;

  /** A node has three replicas, and a heap. */
  private final Supplier<Long> cachedBytes =
      Suppliers.memoize(
          () ->
              ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize()
                  / 6);

  /** Admission bounds the calls that wait here, and a queue's pager has one read at a time. */
  private final ExecutorService threads =
      Executors.newFixedThreadPool(
          THREADS,
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("tickwell-read-%d").build());

  boolean areNeededFor(long shardBytes) {
    return shardBytes > SMALL_BYTES && shardBytes > cachedBytes.get();
  }

  /** A read that fails here fails again for the leader, which deals with it. */
  void read(RowReader rows, List<byte[]> keys, Runnable then) {
    CompletableFuture.allOf(
            Lists.partition(keys, KEYS_AT_ONCE).stream()
                .map(part -> CompletableFuture.runAsync(() -> rows.get(part), threads))
                .toArray(CompletableFuture<?>[]::new))
        .whenComplete((unused, failure) -> then.run());
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
