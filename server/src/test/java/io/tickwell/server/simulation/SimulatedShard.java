package io.tickwell.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.tickwell.replica.memory.LayeredRows;
import io.tickwell.replica.rows.Formats;
import io.tickwell.replica.rows.IndexEntry;
import io.tickwell.replica.rows.RowReader;
import io.tickwell.replica.rows.Table;
import io.tickwell.server.leader.control.Errands;
import io.tickwell.server.leader.state.Arc;
import io.tickwell.server.leader.state.LeaderSettings;
import io.tickwell.server.shard.Placement;
import io.tickwell.stored.v1.LogEntry;
import io.tickwell.stored.v1.Progress;
import java.nio.channels.Pipe;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Stands in for Raft: one log, which only the newest leader can add to. A deposed leader is not
 * told, and goes on with what it knows.
 */
final class SimulatedShard {
  private static final RowReader EMPTY_DISK =
      new RowReader() {
        @Override
        public List<byte[]> get(List<byte[]> keys) {
          return Collections.nCopies(keys.size(), null);
        }

        @Override
        public NavigableMap<byte[], byte[]> table(Table table) {
          return new TreeMap<>(Arrays::compareUnsigned);
        }

        @Override
        public List<IndexEntry> index(String queue, IndexEntry from, long endSlot, int limit) {
          return List.of();
        }
      };

  private static final int LARGEST_ENTRY = 1 << 20;

  final LayeredRows committed = newReplica();

  private final List<LogEntry> log = new ArrayList<>();
  private final List<SimulatedLeader> leaders = new ArrayList<>();
  private final Deque<LogEntry> uncommitted = new ArrayDeque<>();
  private final World world;
  private final LeaderSettings settings;
  final Placement placement;

  private final World.Pipe replication;
  private SimulatedLeader current;

  /** A shard that is all of its cluster, and has no settings. */
  SimulatedShard(World world, LeaderSettings settings) {
    this(world, settings, new Placement(Arc.WHOLE, new Errands(List.of(), null), null));
  }

  SimulatedShard(World world, LeaderSettings settings, Placement placement) {
    this.placement = placement;
    this.world = world;
    this.settings = settings;

    replication = world.new Pipe();
    elect();
  }

  /** Whom a client takes for the leader. Its news may be old. */
  SimulatedLeader believedLeader() {
    boolean outdated = !world.healed && leaders.size() > 1 && world.chance(0.25);
    return leaders.get(leaders.size() - (outdated ? 2 : 1));
  }

  SimulatedLeader newestLeader() {
    return Iterables.getLast(leaders);
  }

  int elections() {
    return leaders.size();
  }

  int entries() {
    return log.size();
  }

  /** Ends the leadership. Some of its entries in flight commit without its knowing. */
  void failOver() {
    if (current == null) {
      return;
    }
    SimulatedLeader deposed = current;
    current = null;
    boolean inFlight = !uncommitted.isEmpty();
    while (!uncommitted.isEmpty() && world.chance(0.5)) {
      commit(uncommitted.remove());
    }
    uncommitted.clear();
    switch (world.random.nextInt(3)) {
      case 0 -> deposed.stop();
      case 1 -> {
        if (inFlight && world.chance(0.3)) {
          world.after(world.latency(), () -> deposed.appended(false));
        }
        world.after(world.random.nextLong(5 * World.SECOND), deposed::stop);
      }
      default -> {
        long pause = world.span(15 * World.SECOND);
        deposed.pause(pause, () -> catchUp(deposed.rows));
        world.after(pause + world.span(World.SECOND), deposed::stop);
      }
    }
    world.after(world.span(World.SECOND), this::elect);
  }

  /** Freezes the leader for too short a time to lose its place. */
  void stutter() {
    if (current != null) {
      current.pause(world.span(900 * World.MILLI), () -> {});
    }
  }

  void append(SimulatedLeader author, LogEntry entry) {
    assertThat(entry.getSerializedSize()).as("an entry's size").isLessThan(LARGEST_ENTRY);
    if (author == current) {
      uncommitted.add(entry);
      replication.send(
          () -> {
            if (author == current) {
              commit(uncommitted.remove());
              catchUp(author.rows);
              author.appended(true);
            }
          });
    }
  }

  private void elect() {
    commit(LogEntry.newBuilder().setFormat(Formats.VERSION).build());
    LayeredRows rows = newReplica();
    catchUp(rows);
    // A layer underneath keeps index entries that go out of date, as the disk does.
    rows.freeze();
    world.trace("epoch %d takes over", rows.progress().getEpoch());
    current = new SimulatedLeader(world, this, rows, settings);
    leaders.add(current);
  }

  private void commit(LogEntry entry) {
    log.add(entry);

    assertThat(committed.apply(1, log.size(), entry)).as("entry follows the last").isTrue();
  }

  private void catchUp(LayeredRows replica) {
    for (int index = (int) replica.progress().getIndex(); index < log.size(); index++) {
      replica.apply(1, index + 1, log.get(index));
    }
  }

  private static LayeredRows newReplica() {
    return new LayeredRows(EMPTY_DISK, Progress.getDefaultInstance());
  }
}
