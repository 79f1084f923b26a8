package io.tickwell.client.worker;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.tickwell.protocol.Times;
import io.tickwell.v1.Firing;
import io.tickwell.v1.SubscribeRequest.Failure;
import org.jspecify.annotations.Nullable;

/** A firing that a worker holds, from its arrival until it is confirmed or released. */
public final class Delivery {
  /** Roughly what its objects take beyond the message's bytes. */
  private static final int OVERHEAD_BYTES = 400;

  private final Firing firing;
  final int shard;
  final long receivedAt;
  final int bytes;

  boolean finished;
  @Nullable Failure failure;

  /** The number of the Settle whose confirmation ends it, or zero while none is on its way. */
  long settle;

  Delivery(Firing firing, int shard, long receivedAt) {
    this.firing = firing;
    this.shard = shard;
    this.receivedAt = receivedAt;
    // Measuring a message encodes each of its strings, so the usual kind is estimated.
    bytes =
        OVERHEAD_BYTES
            + (firing.getHeadersCount() > 0 || firing.hasText()
                ? firing.getSerializedSize()
                : firing.getData().size() + 2 * firing.getToken().length());
  }

  public Firing firing() {
    return firing;
  }

  /** Whether its handler has returned normally. */
  public boolean succeeded() {
    return finished && failure == null;
  }

  boolean hasExpired(long now) {
    return firing.hasExpiresIn()
        && NANOSECONDS.toMillis(now - receivedAt) >= Times.millis(firing.getExpiresIn());
  }

  String token() {
    return firing.getToken();
  }
}
