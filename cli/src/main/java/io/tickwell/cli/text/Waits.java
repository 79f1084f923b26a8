package io.tickwell.cli.text;

import io.tickwell.protocol.Times;
import io.tickwell.v1.GetQueueResponse;
import io.tickwell.v1.QueueSettings;
import io.tickwell.v1.Task;
import java.time.Instant;

/** Says why a task has not fired, as far as its queue's settings and counts show. */
public final class Waits {
  private static final String RESUME = "the queue to be resumed";

  private Waits() {}

  public static boolean waits(Task task) {
    return task.getState() == Task.State.SCHEDULED;
  }

  static String of(Task task, GetQueueResponse queue, Instant now) {
    Instant next = Times.instant(task.hasRetryTime() ? task.getRetryTime() : task.getDueTime());
    if (!next.isAfter(now)) {
      return ofDueTasks(queue);
    }
    return (task.hasRetryTime() ? "its next attempt" : "its due time")
        + (queue.getSettings().getPaused() ? ", and " + RESUME : "");
  }

  static String ofDueTasks(GetQueueResponse queue) {
    QueueSettings settings = queue.getSettings();
    long inFlight = Integer.toUnsignedLong(settings.getMaxInFlight());
    if (settings.getPaused()) {
      return RESUME;
    } else if (inFlight > 0 && queue.getFiring() >= inFlight) {
      return "a firing to end: the limit is %d in flight".formatted(inFlight);
    }
    String taker = settings.hasWebhook() ? "the webhook to take more" : "a free worker";
    return settings.getRate() > 0
        ? "its turn at %s, or %s".formatted(Answers.rate(settings.getRate()), taker)
        : taker;
  }
}
