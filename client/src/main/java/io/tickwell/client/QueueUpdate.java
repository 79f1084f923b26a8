package io.tickwell.client;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.tickwell.protocol.Times;
import io.tickwell.v1.QueueSettings;
import io.tickwell.v1.UpdateQueueRequest;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Changes to some of a queue's settings, which leave the others alone. It is immutable: each method
 * returns a changed copy. The cluster checks the values, and applies all of them or none.
 */
public final class QueueUpdate {
  /** What can be {@linkplain #reset reset}. */
  public enum Setting {
    PAUSED("paused", QueueSettings.Builder::clearPaused),
    RETENTION("retention", QueueSettings.Builder::clearRetention),
    MAX_ATTEMPTS("max_attempts", QueueSettings.Builder::clearMaxAttempts),
    MIN_BACKOFF("min_backoff", QueueSettings.Builder::clearMinBackoff),
    MAX_BACKOFF("max_backoff", QueueSettings.Builder::clearMaxBackoff),
    RATE("rate", QueueSettings.Builder::clearRate),
    MAX_IN_FLIGHT("max_in_flight", QueueSettings.Builder::clearMaxInFlight),
    MAX_PENDING("max_pending", QueueSettings.Builder::clearMaxPending),
    /** The whole webhook. Without one, firings go to workers. */
    WEBHOOK("webhook", QueueSettings.Builder::clearWebhook),
    WEBHOOK_TIMEOUT("webhook.timeout", QueueUpdate::clearWebhookTimeout);

    private final String path;

    @SuppressWarnings("ImmutableEnumChecker") // Each is a method reference with no state.
    private final Consumer<QueueSettings.Builder> clear;

    Setting(String path, Consumer<QueueSettings.Builder> clear) {
      this.path = path;
      this.clear = clear;
    }
  }

  private static final QueueUpdate NOTHING =
      new QueueUpdate(QueueSettings.getDefaultInstance(), ImmutableSet.of());

  private final QueueSettings values;
  private final ImmutableSet<String> paths;

  private QueueUpdate(QueueSettings values, ImmutableSet<String> paths) {
    this.values = values;
    this.paths = paths;
  }

  /** An update that changes nothing yet. */
  public static QueueUpdate create() {
    return NOTHING;
  }

  /** While a queue is paused nothing is handed out, and adds go on. */
  public QueueUpdate paused(boolean paused) {
    return with(Setting.PAUSED.path, to -> to.setPaused(paused));
  }

  /** How long an id that finishes from now on is remembered. 24 hours by default. */
  public QueueUpdate retention(Duration span) {
    return with(Setting.RETENTION.path, to -> to.setRetention(Times.toProto(span)));
  }

  /** A task is dead once this many attempts have failed. 90 by default. */
  public QueueUpdate maxAttempts(int attempts) {
    checkNotNegative(Setting.MAX_ATTEMPTS, attempts);
    return with(Setting.MAX_ATTEMPTS.path, to -> to.setMaxAttempts(attempts));
  }

  /** The wait after a first failure, which doubles with each further one. 1 second by default. */
  public QueueUpdate minBackoff(Duration span) {
    return with(Setting.MIN_BACKOFF.path, to -> to.setMinBackoff(Times.toProto(span)));
  }

  /** The longest wait after a failure. 1 hour by default. */
  public QueueUpdate maxBackoff(Duration span) {
    return with(Setting.MAX_BACKOFF.path, to -> to.setMaxBackoff(Times.toProto(span)));
  }

  /** Limits the whole cluster's firings a second, retries included. Zero is no limit. */
  public QueueUpdate rate(double perSecond) {
    return with(Setting.RATE.path, to -> to.setRate(perSecond));
  }

  /** Limits the firings that are out at once. Zero is no limit. */
  public QueueUpdate maxInFlight(int firings) {
    checkNotNegative(Setting.MAX_IN_FLIGHT, firings);
    return with(Setting.MAX_IN_FLIGHT.path, to -> to.setMaxInFlight(firings));
  }

  /** Limits the scheduled and firing tasks, by refusing adds. Zero is no limit. */
  public QueueUpdate maxPending(long tasks) {
    checkNotNegative(Setting.MAX_PENDING, tasks);
    return with(Setting.MAX_PENDING.path, to -> to.setMaxPending(tasks));
  }

  /** POSTs firings there, and gives workers none. A new webhook needs {@link #webhookSecrets}. */
  public QueueUpdate webhookUrl(String url) {
    return with("webhook.url", to -> to.getWebhookBuilder().setUrl(url));
  }

  /** One to three {@code whsec_} secrets. One that this drops goes on signing for a day. */
  public QueueUpdate webhookSecrets(List<String> secrets) {
    return with(
        "webhook.secrets", to -> to.getWebhookBuilder().clearSecrets().addAllSecrets(secrets));
  }

  /** How long a whole webhook request may take. 15 seconds by default. */
  public QueueUpdate webhookTimeout(Duration span) {
    return with(
        Setting.WEBHOOK_TIMEOUT.path, to -> to.getWebhookBuilder().setTimeout(Times.toProto(span)));
  }

  /** Puts a setting back to its default. */
  public QueueUpdate reset(Setting setting) {
    return with(setting.path, setting.clear);
  }

  /** Whether it names no setting. Such an update only creates the queue. */
  public boolean isEmpty() {
    return paths.isEmpty();
  }

  /** Leaves out the secrets. */
  @Override
  public String toString() {
    return "QueueUpdate[%s to {%s}]"
        .formatted(
            String.join(", ", paths), io.tickwell.client.QueueSettings.withoutSecrets(values));
  }

  UpdateQueueRequest toRequest(String queue, String requestId) {
    UpdateQueueRequest.Builder request =
        UpdateQueueRequest.newBuilder().setQueue(queue).setSettings(values).setRequestId(requestId);
    if (paths.isEmpty()) {
      return request.clearSettings().build();
    }
    // The whole webhook covers its parts.
    boolean whole = paths.contains(Setting.WEBHOOK.path);
    request
        .getUpdateMaskBuilder()
        .addAllPaths(Sets.filter(paths, path -> !whole || !path.startsWith("webhook.")));
    return request.build();
  }

  private QueueUpdate with(String path, Consumer<QueueSettings.Builder> change) {
    QueueSettings.Builder changed = values.toBuilder();
    change.accept(changed);
    return new QueueUpdate(changed.build(), Sets.union(paths, Set.of(path)).immutableCopy());
  }

  private static void clearWebhookTimeout(QueueSettings.Builder settings) {
    if (settings.hasWebhook()) {
      settings.getWebhookBuilder().clearTimeout();
    }
  }

  /** The API's counts are unsigned, so the cluster would see a huge one. */
  private static void checkNotNegative(Setting setting, long count) {
    checkArgument(count >= 0, "%s must not be negative", setting.path);
  }
}
