package io.tickwell.server.cluster;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.tickwell.replica.rows.Formats;
import io.tickwell.replica.rows.RowBatch;
import io.tickwell.replica.rows.RowReader;
import io.tickwell.replica.rows.Table;
import io.tickwell.server.raft.Replica;
import io.tickwell.stored.v1.ClusterMap;
import io.tickwell.stored.v1.LogEntry;
import java.io.IOException;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** The Raft group that holds the cluster's map. Shards serve from the node's stored copy of it. */
final class Catalog {
  private static final byte[] MAP_KEY = Table.CATALOG.key("map");

  private final Replica replica;
  private final DataDirectory data;
  private CompletableFuture<?> founding = completedFuture(0L);

  Catalog(Replica replica, DataDirectory data) {
    this.replica = replica;
    this.data = data;
  }

  /** Stores a newer map if one has committed. The first leader to find none commits the first. */
  void refresh() throws IOException {
    ClusterMap committed = read(replica.rows());
    if (committed.getVersion() > data.record().getMap().getVersion()) {
      data.update(record -> record.setMap(committed));
    } else if (committed.getVersion() == 0 && founding.isDone() && replica.isLeader()) {
      founding = replica.takeOver().thenCompose(this::found);
    }
  }

  private CompletableFuture<Long> found(long epoch) {
    // Only now is every earlier leader's entry sure to be in sight.
    if (read(replica.rows().readerFor(epoch)).getVersion() > 0) {
      return completedFuture(epoch);
    }
    RowBatch writes = new RowBatch();
    writes.put(
        MAP_KEY,
        data.record().getMap().toBuilder()
            .setVersion(1)
            .setClusterId(UUID.randomUUID().toString())
            .build());
    return replica.append(
        LogEntry.newBuilder()
            .setFormat(Formats.VERSION)
            .setEpoch(epoch)
            .setSequence(1)
            .setWrites(writes.build())
            .build());
  }

  private static ClusterMap read(RowReader rows) {
    byte[] row = rows.get(MAP_KEY);
    return row == null ? ClusterMap.getDefaultInstance() : Formats.parse(ClusterMap.parser(), row);
  }
}
