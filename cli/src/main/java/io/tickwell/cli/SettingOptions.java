package io.tickwell.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import io.tickwell.client.QueueUpdate;
import io.tickwell.client.QueueUpdate.Setting;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of {@code queue set}. */
final class SettingOptions {
  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "Firings a second in the whole cluster, such as 100 or 0.5. 0 is no limit.")
  private @Nullable Double rate;

  @Option(
      names = "--max-in-flight",
      paramLabel = "N",
      description = "Firings that are out at once. 0 is no limit.")
  private @Nullable Integer maxInFlight;

  @Option(
      names = "--max-pending",
      paramLabel = "N",
      description = "Refuse adds beyond this many unfinished tasks. 0 is no limit.")
  private @Nullable Long maxPending;

  @Option(
      names = "--max-attempts",
      paramLabel = "N",
      description = "A task is dead once this many attempts have failed.")
  private @Nullable Integer maxAttempts;

  @Option(
      names = "--min-backoff",
      paramLabel = "DURATION",
      description = "The wait after a first failure. It doubles with each further one.")
  private @Nullable Duration minBackoff;

  @Option(
      names = "--max-backoff",
      paramLabel = "DURATION",
      description = "The longest wait after a failure.")
  private @Nullable Duration maxBackoff;

  @Option(
      names = "--retention",
      paramLabel = "DURATION",
      description = "How long a finished id is remembered.")
  private @Nullable Duration retention;

  @Option(
      names = "--webhook",
      paramLabel = "URL",
      description = "POST firings there, and give workers none. A new one needs a secret.")
  private @Nullable String webhook;

  @Mixin private SecretOptions secrets = new SecretOptions();

  @Option(
      names = "--webhook-timeout",
      paramLabel = "DURATION",
      description = "How long one request may take.")
  private @Nullable Duration webhookTimeout;

  @Option(names = "--no-webhook", description = "Remove the webhook, so that workers get firings.")
  private boolean noWebhook;

  @Option(
      names = "--reset",
      paramLabel = "SETTING",
      split = ",",
      description = "Put settings back to their defaults, by their flags' names: rate,retention.")
  private List<String> resets = new ArrayList<>();

  QueueUpdate update() throws IOException {
    List<String> keys = secrets.read(System.getenv());
    checkArgument(
        !(noWebhook || resets.contains("webhook"))
            || (webhook == null && keys.isEmpty() && webhookTimeout == null),
        "a webhook cannot be both removed and set");
    QueueUpdate update = QueueUpdate.create();
    for (String name : resets) {
      update = update.reset(setting(name));
    }
    update = noWebhook ? update.reset(Setting.WEBHOOK) : update;
    update = set(update, Setting.RATE, rate, QueueUpdate::rate);
    update = set(update, Setting.MAX_IN_FLIGHT, maxInFlight, QueueUpdate::maxInFlight);
    update = set(update, Setting.MAX_PENDING, maxPending, QueueUpdate::maxPending);
    update = set(update, Setting.MAX_ATTEMPTS, maxAttempts, QueueUpdate::maxAttempts);
    update = set(update, Setting.MIN_BACKOFF, minBackoff, QueueUpdate::minBackoff);
    update = set(update, Setting.MAX_BACKOFF, maxBackoff, QueueUpdate::maxBackoff);
    update = set(update, Setting.RETENTION, retention, QueueUpdate::retention);
    update = set(update, Setting.WEBHOOK, webhook, QueueUpdate::webhookUrl);
    update = set(update, Setting.WEBHOOK_TIMEOUT, webhookTimeout, QueueUpdate::webhookTimeout);
    update = keys.isEmpty() ? update : update.webhookSecrets(keys);
    checkArgument(!update.isEmpty(), "give a setting to change, such as --rate or --max-attempts");
    return update;
  }

  private <T> QueueUpdate set(
      QueueUpdate update,
      Setting setting,
      @Nullable T value,
      BiFunction<QueueUpdate, T, QueueUpdate> change) {
    if (value == null) {
      return update;
    }
    String name = name(setting);
    checkArgument(!resets.contains(name), "give --%s or --reset %s, not both", name, name);
    return change.apply(update, value);
  }

  private static Setting setting(String name) {
    List<Setting> known = Stream.of(Setting.values()).filter(s -> s != Setting.PAUSED).toList();
    List<String> names = known.stream().map(SettingOptions::name).toList();
    checkArgument(names.contains(name), "--reset takes %s", String.join(", ", names));
    return known.get(names.indexOf(name));
  }

  private static String name(Setting setting) {
    return Ascii.toLowerCase(setting.name()).replace('_', '-');
  }
}
