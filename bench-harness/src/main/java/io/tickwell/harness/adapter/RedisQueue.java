package io.tickwell.harness.adapter;

import static io.tickwell.bench.cluster.PortBlock.HOST;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.toSet;

import io.tickwell.bench.driver.Timer;
import io.tickwell.bench.driver.TimerQueue;
import io.tickwell.client.CancelResult.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.Protocol.Command;

/**
 * A sorted set of due times, a hash of payloads and a sorted set of leases, changed by Lua scripts.
 */
public final class RedisQueue implements TimerQueue {
  private static final List<byte[]> KEYS =
      List.of(bytes("due"), bytes("payloads"), bytes("leases"));
  private static final int CLAIM_LIMIT = 1_000;
  private static final long LEASE_MS = 60_000;
  private static final int MOST_UNACKED = 1_000_000;

  /** ARGV: id, due time and payload of each timer. */
  private static final String ADD =
      """
      local scores, payloads, n = {}, {}, 0
      for i = 1, #ARGV, 3 do
        scores[n + 1], scores[n + 2] = ARGV[i + 1], ARGV[i]
        payloads[n + 1], payloads[n + 2] = ARGV[i], ARGV[i + 2]
        n = n + 2
      end
      redis.call('HSET', KEYS[2], unpack(payloads))
      return redis.call('ZADD', KEYS[1], unpack(scores))
      """;

  /** ARGV: now, lease end, limit. Expired leases go first. Returns ids and payloads. */
  private static final String CLAIM =
      """
      local ids = redis.call('ZRANGE', KEYS[3], '-inf', ARGV[1], 'BYSCORE', 'LIMIT', 0, ARGV[3])
      if #ids == 0 then
        ids = redis.call('ZRANGE', KEYS[1], '-inf', ARGV[1], 'BYSCORE', 'LIMIT', 0, ARGV[3])
        if #ids == 0 then return {{}, {}} end
        redis.call('ZREMRANGEBYRANK', KEYS[1], 0, #ids - 1)
      end
      local leases = {}
      for i, id in ipairs(ids) do leases[2 * i - 1], leases[2 * i] = ARGV[2], id end
      redis.call('ZADD', KEYS[3], unpack(leases))
      return {ids, redis.call('HMGET', KEYS[2], unpack(ids))}
      """;

  private static final String ACK =
      """
      redis.call('ZREM', KEYS[3], unpack(ARGV))
      return redis.call('HDEL', KEYS[2], unpack(ARGV))
      """;

  /** ARGV: ids. Returns those that were no longer waiting, which it leaves alone. */
  private static final String CANCEL =
      """
      if redis.call('ZREM', KEYS[1], unpack(ARGV)) == #ARGV then
        redis.call('HDEL', KEYS[2], unpack(ARGV))
        return {}
      end
      local missed = {}
      for _, id in ipairs(ARGV) do
        if redis.call('ZSCORE', KEYS[3], id) or redis.call('HDEL', KEYS[2], id) == 0 then
          missed[#missed + 1] = id
        end
      end
      return missed
      """;

  @SuppressWarnings("ThreadLocalUsage") // A process has one queue.
  private final ThreadLocal<Jedis> connection =
      ThreadLocal.withInitial(() -> new Jedis(HOST, 16379, 30_000));

  private final byte[] add = load(ADD);
  private final byte[] claim = load(CLAIM);
  private final byte[] ack = load(ACK);
  private final byte[] cancel = load(CANCEL);
  private final boolean replicated;

  public RedisQueue(boolean replicated) {
    this.replicated = replicated;
  }

  @Override
  public String name() {
    return "due";
  }

  @Override
  public void addAll(List<Timer> timers) {
    List<byte[]> args = new ArrayList<>(timers.size() * 3);
    for (Timer timer : timers) {
      args.add(bytes(timer.id()));
      args.add(bytes(timer.dueMillis()));
      args.add(timer.payload());
    }
    write(add, args);
  }

  @Override
  public List<Outcome> cancelAll(List<String> ids) {
    List<?> reply = (List<?>) write(cancel, ids.stream().map(RedisQueue::bytes).toList());
    Set<String> missed =
        reply.stream().map(id -> new String((byte[]) id, US_ASCII)).collect(toSet());
    return ids.stream()
        .map(id -> missed.contains(id) ? Outcome.ALREADY_FINISHED : Outcome.CANCELLED)
        .toList();
  }

  @Override
  public OptionalLong pending() {
    return OptionalLong.of(connection.get().zcard(KEYS.get(0)));
  }

  @Override
  public Subscription consume(Handler handler) {
    BlockingQueue<byte[]> handled = new LinkedBlockingQueue<>(MOST_UNACKED);
    Background.start(() -> claimForever(handler, handled));
    Background.start(
        () -> {
          while (true) {
            List<byte[]> ids = new ArrayList<>(List.of(handled.take()));
            handled.drainTo(ids, 5 * CLAIM_LIMIT);
            write(ack, ids);
            handler.acked(ids.size());
          }
        });
    return Subscription.UNTIL_EXIT;
  }

  /** Claims do not wait for a replica: losing one in a failover only causes a redelivery. */
  @SuppressWarnings("unchecked")
  private void claimForever(Handler handler, BlockingQueue<byte[]> handled)
      throws InterruptedException {
    while (true) {
      long now = System.currentTimeMillis();
      var args = List.of(bytes(now), bytes(now + LEASE_MS), bytes(CLAIM_LIMIT));
      var reply = (List<List<byte[]>>) connection.get().evalsha(claim, KEYS, args);
      reply.get(1).forEach(handler::fired);
      for (byte[] id : reply.get(0)) {
        handled.put(id);
      }
      if (reply.get(0).isEmpty()) {
        Thread.sleep(1);
      }
    }
  }

  /** Runs the script and, in the same round trip, waits for an fsync here and on one replica. */
  private Object write(byte[] script, List<byte[]> args) {
    if (!replicated) {
      return connection.get().evalsha(script, KEYS, args);
    }
    try (Pipeline pipeline = connection.get().pipelined()) {
      var written = pipeline.evalsha(script, KEYS, args);
      // WAITAOF asks the replicas for their offsets once, and they answer before their fsync.
      // A WAIT in front makes it ask after the fsync, instead of waiting for the next heartbeat.
      pipeline.sendCommand(Command.WAIT, "1", "0");
      var synced = pipeline.sendCommand(Command.WAITAOF, "1", "1", "0");
      pipeline.sync();
      if (((List<?>) synced.get()).contains(0L)) {
        throw new IllegalStateException("not durable: " + synced.get());
      }
      return written.get();
    }
  }

  private byte[] load(String script) {
    return connection.get().scriptLoad(bytes(script));
  }

  private static byte[] bytes(Object value) {
    return value.toString().getBytes(US_ASCII);
  }
}
