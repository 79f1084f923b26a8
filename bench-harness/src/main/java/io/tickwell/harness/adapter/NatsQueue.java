package io.tickwell.harness.adapter;

import static io.tickwell.bench.cluster.PortBlock.HOST;
import static java.util.Objects.requireNonNull;

import io.nats.client.Connection;
import io.nats.client.ConsumeOptions;
import io.nats.client.JetStream;
import io.nats.client.JetStreamApiException;
import io.nats.client.JetStreamOptions;
import io.nats.client.Message;
import io.nats.client.NUID;
import io.nats.client.Nats;
import io.nats.client.Options;
import io.nats.client.api.AckPolicy;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.api.StorageType;
import io.nats.client.api.StreamConfiguration;
import io.nats.client.api.StreamInfo;
import io.nats.client.impl.Headers;
import io.tickwell.bench.driver.Timer;
import io.tickwell.bench.driver.TimerQueue;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** JetStream message schedules on an R3 file stream: one subject per timer, one target subject. */
public final class NatsQueue implements TimerQueue {
  private static final String STREAM = "timers";
  private static final String TARGET = "fired";
  private static final Duration TIMEOUT = Duration.ofSeconds(60);
  private static final byte[] ACK = "+ACK".getBytes(StandardCharsets.US_ASCII);

  private final Connection connection;
  private final JetStream jetStream;
  private final boolean atomic;
  private int unconfirmedAcks;

  /** Atomic batches load faster at full speed; otherwise a batch is pipelined. */
  public NatsQueue(boolean atomic) throws Exception {
    this.atomic = atomic;
    // Servers are named after their client port. Talking to the stream's leader saves a hop.
    connection =
        connect(requireNonNull(requireNonNull(createStream(atomic).getClusterInfo()).getLeader()));
    jetStream = connection.jetStream(JetStreamOptions.builder().requestTimeout(TIMEOUT).build());
  }

  private static Connection connect(String port) throws Exception {
    return Nats.connect(
        Options.builder()
            .server("nats://" + HOST + ":" + port)
            .requestCleanupInterval(TIMEOUT)
            .maxMessagesInOutgoingQueue(100_000)
            .build());
  }

  private static StreamInfo createStream(boolean atomic) throws Exception {
    var config =
        StreamConfiguration.builder()
            .name(STREAM)
            .subjects("t.*", TARGET)
            .storageType(StorageType.File)
            .replicas(3)
            .allowMessageSchedules(true)
            .allowAtomicPublish(atomic)
            .build();
    var impatient = JetStreamOptions.builder().requestTimeout(Duration.ofSeconds(1)).build();
    try (Connection setup = connect("14221")) {
      for (int attempt = 1; ; attempt++) {
        try {
          return setup.jetStreamManagement(impatient).addStream(config);
        } catch (IOException | JetStreamApiException stillElecting) {
          if (attempt == 30) {
            throw stillElecting;
          }
          Thread.sleep(200);
        }
      }
    }
  }

  @Override
  public String name() {
    return STREAM;
  }

  @Override
  public void add(Timer timer) throws Exception {
    jetStream.publish(subject(timer.id()), schedule(timer), timer.payload());
  }

  @Override
  public void addAll(List<Timer> timers) throws Exception {
    if (atomic) {
      addAtomically(timers);
      return;
    }
    CompletableFuture.allOf(
            timers.stream()
                .map(
                    timer ->
                        jetStream.publishAsync(
                            subject(timer.id()), schedule(timer), timer.payload()))
                .toArray(CompletableFuture[]::new))
        .get();
  }

  private void addAtomically(List<Timer> timers) throws Exception {
    String batch = NUID.nextGlobal();
    int sequence = 0;
    for (Timer timer : timers) {
      sequence++;
      Headers headers =
          schedule(timer)
              .put("Nats-Batch-Id", batch)
              .put("Nats-Batch-Sequence", Integer.toString(sequence));
      if (sequence < timers.size()) {
        connection.publish(subject(timer.id()), headers, timer.payload());
      } else {
        jetStream.publish(
            subject(timer.id()), headers.put("Nats-Batch-Commit", "1"), timer.payload());
      }
    }
  }

  @Override
  public Subscription consume(Handler handler) throws Exception {
    var config =
        ConsumerConfiguration.builder()
            .durable("worker")
            .filterSubject(TARGET)
            .ackPolicy(AckPolicy.Explicit)
            .ackWait(TIMEOUT)
            .maxAckPending(20_000)
            .build();
    connection
        .getStreamContext(STREAM)
        .createOrUpdateConsumer(config)
        .consume(
            ConsumeOptions.builder().batchSize(2_000).build(), message -> handle(message, handler));
    return Subscription.UNTIL_EXIT;
  }

  /** Acks go out in order, so asking for a reply to some of them confirms those before. */
  private void handle(Message message, Handler handler) {
    handler.fired(message.getData());
    if (++unconfirmedAcks < 500 && message.metaData().pendingCount() > 0) {
      message.ack();
      return;
    }
    int count = unconfirmedAcks;
    unconfirmedAcks = 0;
    connection.request(message.getReplyTo(), ACK).thenRun(() -> handler.acked(count));
  }

  private static String subject(String id) {
    return "t." + id;
  }

  private static Headers schedule(Timer timer) {
    return new Headers()
        .put("Nats-Schedule", "@at " + Instant.ofEpochMilli(timer.dueMillis()))
        .put("Nats-Schedule-Target", TARGET);
  }
}
