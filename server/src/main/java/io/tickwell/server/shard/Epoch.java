package io.tickwell.server.shard;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.grpc.Status;
import io.tickwell.peer.v1.ShardReply;
import io.tickwell.peer.v1.ShardRequest;
import io.tickwell.replica.memory.LayeredRows;
import io.tickwell.server.leader.ShardLeader;
import io.tickwell.server.leader.Surroundings;
import io.tickwell.server.leader.delivery.WebhookPoster;
import io.tickwell.server.leader.delivery.WorkerStream;
import io.tickwell.server.leader.state.Caller;
import io.tickwell.server.leader.state.ReadAhead;
import io.tickwell.server.raft.Replica;
import io.tickwell.stored.v1.LogEntry;
import io.tickwell.v1.SubscribeRequest;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * A leader at work, from its takeover until an entry's fate is unknown or Ratis deposes it. Any
 * thread may call the public methods; they post to the one that is in {@link #run}. Admission at
 * the API bounds the calls that are posted, and each stream posts one request at a time.
 */
public final class Epoch {
  private static final int MESSAGES_PER_STEP = 64;
  private static final int INLINE_REPLY_ITEMS = 64;

  /** With nothing due for this long, the thread can do a helper's work and spare it waking. */
  private static final long LEISURE_MICROS = 10_000;

  /** Ratis never deposes a leader that keeps writing, and its workers would stay with it. */
  private static final long MAJORITY_CHECK_NANOS = MILLISECONDS.toNanos(100);

  private final Queue<Consumer<ShardLeader>> mailbox = new ConcurrentLinkedQueue<>();
  private final Set<Call> calls = ConcurrentHashMap.newKeySet();
  private final Set<WorkerStream> streams = ConcurrentHashMap.newKeySet();
  private final Deque<CompletableFuture<Long>> entries = new ArrayDeque<>();
  private final Thread thread = Thread.currentThread();
  private final Replica replica;
  private final ShardContext context;
  private final ShardLeader leader;
  private final long term;
  private final int clockSteps;

  private long majorityCheckedNanos = System.nanoTime();
  private volatile boolean ended;

  private boolean outgrowsCache;

  Epoch(Replica replica, long term, long epoch, ShardContext context, Placement placement) {
    this.replica = replica;
    this.term = term;
    this.context = context;
    clockSteps = context.clock().steps();
    LayeredRows rows = replica.rows();
    outgrowsCache = context.readers().areNeededFor(replica.diskBytes());
    WebhookPoster webhooks =
        (webhook, firing, ended) -> placement.webhooks().post(webhook, firing, onThisThread(ended));
    leader =
        new ShardLeader(
            rows.readerFor(epoch),
            rows.progress(),
            context.settings(),
            new Surroundings(placement.arc(), placement.shards(), webhooks, new RowWarmer()),
            new SplittableRandom(new SecureRandom().nextLong()),
            context.clock().micros(),
            System.nanoTime());
  }

  public long term() {
    return term;
  }

  /** Runs a checked request. Cancelling the future spares the work, if it has not been done. */
  public CompletableFuture<ShardReply> execute(ShardRequest request) {
    Call call = new Call();
    calls.add(call);
    call.result.whenComplete((reply, failure) -> calls.remove(call));
    post(leader -> leader.execute(request, call));
    if (ended) {
      fail(call);
    }
    return call.result;
  }

  public void open(WorkerStream stream, SubscribeRequest.Open open) {
    streams.add(stream);
    post(leader -> leader.streams().open(stream, open));
    if (ended) {
      reopen(stream);
    }
  }

  public void receive(WorkerStream stream, SubscribeRequest request) {
    post(leader -> leader.streams().receive(stream, request));
  }

  public void writable(WorkerStream stream) {
    post(leader -> leader.streams().writable(stream));
  }

  public void disconnected(WorkerStream stream) {
    streams.remove(stream);
    post(leader -> leader.streams().disconnected(stream));
  }

  /** Leads until the epoch is over. */
  void run(BooleanSupplier stopping) {
    while (!stopping.getAsBoolean() && isCurrent()) {
      long nanos = System.nanoTime();
      leader.setTime(context.clock().micros(), nanos);
      while (hasCommit()) {
        leader.appended(!entries.remove().isCompletedExceptionally());
      }
      for (int i = 0; i < MESSAGES_PER_STEP && !mailbox.isEmpty(); i++) {
        Consumer<ShardLeader> message = mailbox.remove();
        // A delay counts from no earlier than its request arrived.
        leader.setTime(context.clock().micros(), nanos);
        message.accept(leader);
      }
      leader.step();
      sendEntry();
      long idleNanos = leader.idleMicros() * 1000 - (System.nanoTime() - nanos);
      if (idleNanos > 0 && mailbox.isEmpty() && !hasCommit()) {
        LockSupport.parkNanos(idleNanos);
      }
    }
  }

  /** Tells all who wait that their outcome is unknown. */
  void end() {
    ended = true;
    mailbox.clear();
    calls.forEach(Epoch::fail);
    streams.forEach(Epoch::reopen);
  }

  private static void fail(Call call) {
    call.result.completeExceptionally(
        Status.UNAVAILABLE
            .withDescription("the shard's leader changed or lost its majority")
            .asRuntimeException());
  }

  private static void reopen(WorkerStream stream) {
    stream.end(WorkerStream.Ending.REOPEN, "the shard's leader changed");
  }

  private boolean hasCommit() {
    return !entries.isEmpty() && entries.getFirst().isDone();
  }

  /** A step of the clock ends an epoch too: the next one lays the tasks out afresh. */
  private boolean isCurrent() {
    if (!replica.isLeader() || replica.term() != term || context.clock().steps() != clockSteps) {
      return false;
    }
    if (System.nanoTime() - majorityCheckedNanos < MAJORITY_CHECK_NANOS) {
      return true;
    }
    majorityCheckedNanos = System.nanoTime();
    outgrowsCache = context.readers().areNeededFor(replica.diskBytes());
    return replica.hearsMajority();
  }

  private void sendEntry() {
    LogEntry entry = leader.takeEntry();
    if (entry != null) {
      boolean atLeisure =
          entries.isEmpty() && mailbox.isEmpty() && leader.idleMicros() >= LEISURE_MICROS;
      CompletableFuture<Long> committed =
          atLeisure ? replica.appendOnThisThread(entry) : replica.append(entry);
      entries.add(committed);
      committed.whenComplete((index, failure) -> LockSupport.unpark(thread));
    }
  }

  private void post(Consumer<ShardLeader> message) {
    if (!ended) {
      mailbox.add(message);
      LockSupport.unpark(thread);
    }
  }

  private Runnable onThisThread(Runnable action) {
    return () -> post(unused -> action.run());
  }

  private final class RowWarmer implements ReadAhead {
    @Override
    public boolean isNeeded() {
      return outgrowsCache;
    }

    @Override
    public void read(List<byte[]> keys, Runnable then) {
      context.readers().read(replica.rows(), keys, onThisThread(then));
    }
  }

  private final class Call implements Caller {
    final CompletableFuture<ShardReply> result = new CompletableFuture<>();

    @Override
    public void reply(ShardReply reply) {
      if (reply.getVerdictsCount()
              + reply.getFiringsCount()
              + reply.getListedCount()
              + reply.getCountsCount()
          <= INLINE_REPLY_ITEMS) {
        result.complete(reply);
      } else {
        result.completeAsync(() -> reply, context.replies());
      }
    }

    @Override
    public void refuse(String limit) {
      result.completeExceptionally(
          Status.RESOURCE_EXHAUSTED.withDescription(limit).asRuntimeException());
    }

    @Override
    public boolean hasLeft() {
      return result.isDone();
    }
  }
}
