package io.tickwell.server.simulation;

import io.tickwell.peer.v1.ShardReply;
import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.replica.memory.LayeredRows;
import io.tickwell.replica.rows.EpochEndedException;
import io.tickwell.server.leader.ShardLeader;
import io.tickwell.server.leader.Surroundings;
import io.tickwell.server.leader.state.Caller;
import io.tickwell.server.leader.state.LeaderSettings;
import io.tickwell.server.leader.state.ReadAhead;
import io.tickwell.stored.v1.LogEntry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** Drives a real {@link ShardLeader} as its thread would, a step at a time. */
final class SimulatedLeader {
  private static final int MOST_STEPS_WITHOUT_REST = 20_000;

  final LayeredRows rows;
  final long epoch;

  private final World world;
  private final long clockError;
  private final SimulatedShard shard;
  private final ShardLeader leader;
  private final Deque<Consumer<ShardLeader>> mailbox = new ArrayDeque<>();
  private final List<Runnable> onStop = new ArrayList<>();
  private long wakeAt = Long.MAX_VALUE;
  private long pausedUntil;
  private int stepsWithoutRest;
  private boolean stopped;

  SimulatedLeader(World world, SimulatedShard shard, LayeredRows rows, LeaderSettings settings) {
    this.world = world;
    clockError = world.clockError;
    this.shard = shard;
    this.rows = rows;
    epoch = rows.progress().getEpoch();
    leader =
        new ShardLeader(
            rows.readerFor(epoch),
            rows.progress(),
            settings,
            new Surroundings(
                shard.placement.arc(),
                shard.placement.shards(),
                (webhook, firing, ended) ->
                    shard
                        .placement
                        .webhooks()
                        .post(webhook, firing, () -> post(unused -> ended.run())),
                new SlowDisk(world.chance(0.3))),
            world.random.split(),
            world.micros() + clockError,
            world.nanos());
    wakeIn(0);
  }

  void post(Consumer<ShardLeader> message) {
    mailbox.add(message);
    wakeIn(0);
  }

  /** Sends a request over the network. The reply may never come. */
  void call(ShardRequest request, Consumer<ShardReply> onReply) {
    Caller caller =
        new Caller() {
          @Override
          public void reply(ShardReply reply) {
            if (world.healed || !world.chance(0.05)) {
              world.after(world.latency(), () -> onReply.accept(reply));
            }
          }

          @Override
          public void refuse(String limit) {
            throw new AssertionError(limit);
          }

          @Override
          public boolean hasLeft() {
            return false;
          }
        };
    world.after(world.latency(), () -> post(leader -> leader.execute(request, caller)));
  }

  void appended(boolean committed) {
    post(leader -> leader.appended(committed));
  }

  void whenStopped(Runnable action) {
    if (stopped) {
      action.run();
    } else {
      onStop.add(action);
    }
  }

  void pause(long micros, Runnable onWaking) {
    pausedUntil = Math.max(pausedUntil, world.micros() + micros);
    world.after(micros, onWaking);
  }

  void stop() {
    if (!stopped) {
      stopped = true;
      onStop.forEach(Runnable::run);
    }
  }

  private final class SlowDisk implements ReadAhead {
    private final boolean needed;

    SlowDisk(boolean needed) {
      this.needed = needed;
    }

    @Override
    public boolean isNeeded() {
      return needed;
    }

    @Override
    public void read(List<byte[]> keys, Runnable then) {
      world.after(world.span(20 * World.MILLI), () -> post(unused -> then.run()));
    }
  }

  private void wakeIn(long micros) {
    long at = Math.max(world.micros() + micros, pausedUntil);
    if (at < wakeAt && !stopped) {
      wakeAt = at;
      world.after(at - world.micros(), () -> wake(at));
    }
  }

  private void wake(long at) {
    if (at != wakeAt || stopped) {
      return;
    }
    wakeAt = Long.MAX_VALUE;
    if (world.micros() < pausedUntil) {
      wakeIn(0);
      return;
    }
    try {
      step();
    } catch (EpochEndedException e) {
      stop();
    }
  }

  private void step() {
    leader.setTime(world.micros() + clockError, world.nanos());
    while (!mailbox.isEmpty()) {
      mailbox.remove().accept(leader);
    }
    leader.step();
    LogEntry entry = leader.takeEntry();
    if (entry != null) {
      shard.append(this, entry);
    }
    long idle = leader.idleMicros();
    stepsWithoutRest = idle > 0 ? 0 : stepsWithoutRest + 1;
    if (stepsWithoutRest > MOST_STEPS_WITHOUT_REST) {
      throw new AssertionError("the leader is in a busy loop");
    }
    // A step takes time, in which messages and commits can come.
    wakeIn(idle > 0 ? idle : world.span(World.MILLI));
  }
}
