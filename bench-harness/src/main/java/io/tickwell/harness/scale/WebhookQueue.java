package io.tickwell.harness.scale;

import io.tickwell.bench.driver.Timer;
import io.tickwell.bench.driver.TimerQueue;
import io.tickwell.v1.AdminServiceGrpc.AdminServiceBlockingStub;
import io.tickwell.v1.GetQueueRequest;
import io.tickwell.v1.GetQueueResponse;
import io.tickwell.v1.UpdateQueueRequest;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A queue whose firings come by webhook. Its counts tell when the node has recorded the acks. */
final class WebhookQueue implements TimerQueue {
  private static final String SECRET = "whsec_" + "bench".repeat(8);
  private static final int POLL_MILLIS = 100;

  private final TimerQueue queue;
  private final AdminServiceBlockingStub admin;
  private final WebhookReceiver receiver;
  private final AtomicLong added = new AtomicLong();
  private long acked;

  WebhookQueue(TimerQueue queue, AdminServiceBlockingStub admin, WebhookReceiver receiver) {
    this.queue = queue;
    this.admin = admin;
    this.receiver = receiver;
  }

  static void setWebhook(AdminServiceBlockingStub admin, String queue, String url) {
    UpdateQueueRequest.Builder update = UpdateQueueRequest.newBuilder().setQueue(queue);
    update.getSettingsBuilder().getWebhookBuilder().setUrl(url).addSecrets(SECRET);
    admin.updateQueue(update.build());
  }

  @Override
  public String name() {
    return queue.name();
  }

  @Override
  public void addAll(List<Timer> timers) throws Exception {
    queue.addAll(timers);
    added.addAndGet(timers.size());
  }

  @Override
  public Subscription consume(Handler handler) {
    setWebhook(admin, name(), receiver.serve(name(), handler::fired));
    ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor();
    poller.scheduleWithFixedDelay(() -> countAcks(handler), 0, POLL_MILLIS, TimeUnit.MILLISECONDS);
    return poller::shutdownNow;
  }

  /** The adds are read first, so that one in progress is never taken for an ack. */
  private void countAcks(Handler handler) {
    long confirmed = added.get();
    GetQueueResponse counts = admin.getQueue(GetQueueRequest.newBuilder().setQueue(name()).build());
    long done = confirmed - counts.getScheduled() - counts.getFiring() - counts.getDead();
    if (done > acked) {
      handler.acked((int) (done - acked));
      acked = done;
    }
  }
}
