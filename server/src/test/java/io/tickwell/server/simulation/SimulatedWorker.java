package io.tickwell.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.client.routing.Router;
import io.tickwell.client.worker.Delivery;
import io.tickwell.client.worker.ShardSession;
import io.tickwell.server.leader.delivery.WorkerStream;
import io.tickwell.v1.SubscribeRequest;
import io.tickwell.v1.SubscribeResponse;
import java.nio.channels.Pipe;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The SDK's real {@link ShardSession}, with simulated streams and handlers. */
final class SimulatedWorker {
  private static final long POLL_MICROS = 40 * World.MILLI;

  private final World world;
  private final SimulatedShard shard;
  private final Witness witness;
  private final ShardSession session;

  private final List<Delivery> waiting = new ArrayList<>();
  private Connection connection;
  private long frozenUntil;
  private boolean leaving;
  private boolean dead;

  SimulatedWorker(World world, SimulatedShard shard, Witness witness, String queue) {
    this.world = world;
    this.shard = shard;
    this.witness = witness;
    session = new ShardSession(queue, 0, world.random.nextLong(1, Long.MAX_VALUE));
    session.setWindow(world.pick(List.of(1, 4, 100)));
    poll();
  }

  void die() {
    dead = true;
    witness.excuseRepeats();

    breakStream();
  }

  void freeze(long micros) {
    frozenUntil = world.micros() + micros;
    witness.excuseRepeats();
  }

  void leave() {
    whenAwake(
        () -> {
          leaving = true;

          waiting.forEach(session::release);
          waiting.clear();
          session.leave();
        });
  }

  /** Leaves the stream, whose messages in either direction may still arrive. */
  void breakStream() {
    session.ended(session.stream(), false);
    if (connection != null) {
      connection.close();
      connection = null;
    }
  }

  private void poll() {
    if (session.hasLeft()) {
      return;
    }
    List<SubscribeRequest> messages = session.poll(world.nanos());
    messages.forEach(message -> connection.toLeader(message));
    if (session.needsStream()) {
      // The SDK's router asks every node who leads once a stream has been silent.
      boolean asksAround = session.silence(world.nanos()) > Router.SLOW_MILLIS * 1_000_000;
      breakStream();
      SubscribeRequest open = session.open(world.nanos());
      connection =
          new Connection(
              asksAround ? shard.newestLeader() : shard.believedLeader(), session.stream());
      world.trace(
          "worker %d opens stream %d to epoch %d",
          open.getOpen().getSession() % 1000, session.stream(), connection.leader.epoch);
      connection.toLeader(open);
    }
    later(world.random.nextLong(1, 2 * POLL_MICROS), this::poll);
  }

  private void arrived(Delivery delivery) {
    if (leaving || (!world.healed && world.chance(0.03))) {
      session.release(delivery);
    } else {
      waiting.add(delivery);
      later(world.span(100 * World.MILLI), () -> start(delivery));
    }
  }

  private void start(Delivery delivery) {
    if (!waiting.remove(delivery)) {
      return;
    }
    Witness.Handling run = witness.started(delivery.firing());

    boolean slow = !world.healed && world.chance(0.15);
    later(
        slow ? world.random.nextLong(9 * World.SECOND) : world.span(50 * World.MILLI),
        () -> {
          boolean succeeded = world.healed || !world.chance(0.1);
          run.end(succeeded);
          if (succeeded) {
            session.ack(delivery);
          } else {
            session.fail(delivery, "simulated", false);
          }
        });
  }

  private void later(long micros, Runnable action) {
    world.after(micros, () -> whenAwake(action));
  }

  private void whenAwake(Runnable action) {
    if (world.micros() < frozenUntil) {
      later(frozenUntil - world.micros(), action);
    } else if (!dead) {
      action.run();
    }
  }

  private final class Connection implements WorkerStream {
    private final World.Pipe up = world.new Pipe();
    private final World.Pipe down = world.new Pipe();
    private final Deque<SubscribeRequest> unread = new ArrayDeque<>();
    private final Deque<Runnable> inbox = new ArrayDeque<>();
    private final SimulatedLeader leader;
    private final long number;
    private int requested = 1;

    Connection(SimulatedLeader leader, long number) {
      this.leader = leader;
      this.number = number;
      if (world.healed || world.chance(0.7)) {
        leader.whenStopped(() -> end(Ending.REOPEN, "the leader stopped"));
      }
    }

    void toLeader(SubscribeRequest request) {
      up.send(
          () -> {
            unread.add(request);
            deliver();
          });
    }

    void close() {
      if (world.chance(0.7)) {
        up.send(() -> leader.post(shardLeader -> shardLeader.streams().disconnected(this)));
      }
    }

    @Override
    public void send(SubscribeResponse response) {
      toWorker(
          () ->
              session
                  .receive(number, response, world.nanos())
                  .arrived()
                  .forEach(SimulatedWorker.this::arrived));
    }

    @Override
    public boolean isWritable() {
      return true;
    }

    @Override
    public void requestNext() {
      requested++;
      deliver();
    }

    @Override
    public void end(Ending ending, String reason) {
      assertThat(ending).as(reason).isIn(Ending.LEFT, Ending.REOPEN);
      toWorker(() -> session.ended(number, ending == Ending.LEFT));
    }

    private void toWorker(Runnable message) {
      inbox.add(message);
      down.send(() -> whenAwake(() -> inbox.remove().run()));
    }

    private void deliver() {
      if (requested > 0 && !unread.isEmpty()) {
        requested--;
        SubscribeRequest request = unread.remove();
        leader.post(
            shardLeader -> {
              if (request.hasOpen()) {
                shardLeader.streams().open(this, request.getOpen());
              } else {
                shardLeader.streams().receive(this, request);
              }
            });
      }
    }
  }
}
