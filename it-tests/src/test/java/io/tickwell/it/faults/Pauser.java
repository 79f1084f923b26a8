package io.tickwell.it.faults;

import static io.tickwell.it.process.Patience.await;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.StatusRuntimeException;
import io.tickwell.it.history.ControlChecker.Pause;
import io.tickwell.it.history.History;
import io.tickwell.v1.UpdateQueueRequest;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;

/** Pauses and resumes a queue in turn, through one node after another. */
final class Pauser {
  private static final long OPEN_MILLIS = 2000;
  private static final long PAUSED_MILLIS = 1500;

  private final String queue;
  private final Iterator<Host> hosts;
  private final CountDownLatch stopping = new CountDownLatch(1);
  private final FutureTask<List<Pause>> pausing = new FutureTask<>(this::run);

  Pauser(Lab lab, String queue) {
    this.queue = queue;
    hosts = Iterables.cycle(lab.hosts()).iterator();
    Thread thread = new Thread(pausing, "pauser");
    thread.setDaemon(true);
    thread.start();
  }

  /** Leaves the queue open. */
  List<Pause> stop() {
    stopping.countDown();
    return Futures.getUnchecked(pausing);
  }

  private List<Pause> run() {
    List<Pause> pauses = new ArrayList<>();
    while (!Uninterruptibles.awaitUninterruptibly(stopping, OPEN_MILLIS, MILLISECONDS)) {
      set(true);
      long from = History.now();
      Uninterruptibles.awaitUninterruptibly(stopping, PAUSED_MILLIS, MILLISECONDS);
      pauses.add(new Pause(from, History.now()));
      set(false);
    }
    return pauses;
  }

  /** Repeats one request id until it is confirmed, so a copy that comes late must not act. */
  private void set(boolean paused) {
    UpdateQueueRequest.Builder request =
        UpdateQueueRequest.newBuilder().setQueue(queue).setRequestId(UUID.randomUUID().toString());
    request.getSettingsBuilder().setPaused(paused);
    request.getUpdateMaskBuilder().addPaths("paused");
    await(paused ? "a pause" : "a resume")
        .ignoreException(StatusRuntimeException.class)
        .until(
            () ->
                hosts
                    .next()
                    .ask(
                        api ->
                            api.admin().withDeadlineAfter(2, SECONDS).updateQueue(request.build())),
            Objects::nonNull);
  }
}
