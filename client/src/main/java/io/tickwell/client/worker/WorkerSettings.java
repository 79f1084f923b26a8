package io.tickwell.client.worker;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.tickwell.v1.Firing;
import io.tickwell.v1.SubscribeRequest.Failure;
import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a worker runs, and within which limits.
 *
 * @param queue the queue that it serves
 * @param concurrency how many handlers may run at once
 * @param timeLimit how long one may run
 * @param drainTimeout how long a stop waits for them
 * @param handler returns null for success or else the failure without its token, and never throws
 * @param ackListener hears of committed acks, and never throws
 * @param threads makes the threads on which those two run
 */
public record WorkerSettings(
    String queue,
    int concurrency,
    Duration timeLimit,
    Duration drainTimeout,
    Function<Firing, @Nullable Failure> handler,
    @Nullable Consumer<Firing> ackListener,
    ThreadFactory threads) {

  ThreadFactory threads(String role, boolean daemon) {
    return new ThreadFactoryBuilder()
        .setThreadFactory(threads)
        .setDaemon(daemon)
        .setNameFormat("tickwell-" + queue + "-" + role + "-%d")
        .build();
  }
}
