package io.tickwell.server.leader.control;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.FieldMask;
import com.google.protobuf.util.FieldMaskUtil;
import io.tickwell.protocol.Checks;
import io.tickwell.protocol.Limits;
import io.tickwell.protocol.Times;
import io.tickwell.server.webhook.WebhookChecks;
import io.tickwell.stored.v1.QueueConfig;
import io.tickwell.v1.QueueSettings;
import io.tickwell.v1.UpdateQueueRequest;
import io.tickwell.v1.Webhook;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Works out a queue's settings after an update. Its methods throw {@link IllegalArgumentException},
 * naming the setting.
 */
public final class Updates {
  private static final int MOST_ATTEMPTS = 1_000_000;
  private static final double LOWEST_RATE = 0.001;
  private static final double HIGHEST_RATE = 1_000_000;
  private static final long MOST_PENDING = 1_000_000_000_000L;
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(15);
  private static final Duration LONGEST_TIMEOUT = Duration.ofMinutes(5);
  private static final Duration SECRET_OVERLAP = Duration.ofDays(1);
  private static final int MOST_RETIRED_SECRETS = 3;

  private Updates() {}

  /** The paths of the settings that the request changes. */
  public static List<String> paths(UpdateQueueRequest request) {
    List<String> paths = new ArrayList<>(request.getUpdateMask().getPathsList());
    for (String path : paths) {
      checkArgument(
          path.matches("[a-z_]+|webhook\\.[a-z]+")
              && FieldMaskUtil.isValid(QueueSettings.getDescriptor(), path),
          "update_mask names %s, which is not a setting; they are %s",
          path.matches("[\\w.*]{1,40}") ? path : "something",
          String.join(
              ", ",
              Lists.transform(
                  QueueSettings.getDescriptor().getFields(), FieldDescriptor::getName)));
    }
    if (paths.isEmpty()) {
      request.getSettings().toBuilder()
          .clearWebhook()
          .getAllFields()
          .keySet()
          .forEach(field -> paths.add(field.getName()));
      request
          .getSettings()
          .getWebhook()
          .getAllFields()
          .keySet()
          .forEach(field -> paths.add("webhook." + field.getName()));
    }
    checkArgument(
        !paths.isEmpty() || !request.hasSettings(),
        "settings holds nothing but false and 0; name those to change in update_mask");
    return paths;
  }

  static QueueConfig.Builder apply(
      QueueConfig old, UpdateQueueRequest request, QueueSettings defaults, long now) {
    QueueSettings.Builder changed = old.getSettings().toBuilder();
    FieldMaskUtil.merge(
        FieldMask.newBuilder().addAllPaths(paths(request)).build(),
        request.getSettings(),
        changed,
        new FieldMaskUtil.MergeOptions()
            .setReplaceMessageFields(true)
            .setReplaceRepeatedFields(true)
            .setReplacePrimitiveFields(true));
    QueueSettings settings = withDefaults(changed, defaults);
    check(settings);
    return QueueConfig.newBuilder()
        .setSettings(settings)
        .addAllRetiredSecrets(retired(old, settings.getWebhook(), now));
  }

  /** Checks settings whose defaults are filled in. */
  public static void check(QueueSettings settings) {
    Checks.span("retention", settings.getRetention(), Limits.LONGEST_RETENTION, "365 days");
    checkArgument(
        settings.getMaxAttempts() >= 1 && settings.getMaxAttempts() <= MOST_ATTEMPTS,
        "max_attempts must be from 1 to %s",
        MOST_ATTEMPTS);
    long least =
        positive("min_backoff", settings.getMinBackoff(), Limits.LONGEST_RETENTION, "365 days");
    long most =
        positive("max_backoff", settings.getMaxBackoff(), Limits.LONGEST_RETENTION, "365 days");
    checkArgument(
        least <= most, "min_backoff (%s ms) must not be above max_backoff (%s ms)", least, most);
    double rate = settings.getRate();
    checkArgument(
        rate == 0 || (rate >= LOWEST_RATE && rate <= HIGHEST_RATE),
        "rate must be from 0.001 to 1000000 a second, or 0 for no limit");
    Checks.atMost("max_in_flight", settings.getMaxInFlight(), Integer.MAX_VALUE);
    checkArgument(
        settings.getMaxPending() >= 0 && settings.getMaxPending() <= MOST_PENDING,
        "max_pending must be at most %s, or 0 for no limit",
        MOST_PENDING);
    if (settings.hasWebhook()) {
      WebhookChecks.check(settings.getWebhook());
      positive("webhook.timeout", settings.getWebhook().getTimeout(), LONGEST_TIMEOUT, "5 minutes");
    }
  }

  private static long positive(
      String field, com.google.protobuf.Duration span, Duration limit, String words) {
    Checks.span(field, span, limit, words);
    checkArgument(Times.millis(span) > 0, "%s must be above zero", field);
    return Times.millis(span);
  }

  private static QueueSettings withDefaults(
      QueueSettings.Builder settings, QueueSettings defaults) {
    defaults
        .getAllFields()
        .forEach(
            (field, value) -> {
              if (!settings.hasField(field)) {
                settings.setField(field, value);
              }
            });
    if (settings.hasWebhook() && !settings.getWebhook().hasTimeout()) {
      settings.getWebhookBuilder().setTimeout(Times.toProto(DEFAULT_TIMEOUT));
    }
    return settings.build();
  }

  /** The secrets that go on signing while the receiver changes over, newest first. */
  private static List<QueueConfig.RetiredSecret> retired(QueueConfig old, Webhook next, long now) {
    Webhook last = old.getSettings().getWebhook();
    if (!last.getUrl().equals(next.getUrl())) {
      return List.of();
    }
    return Stream.concat(
            last.getSecretsList().stream()
                .map(
                    secret ->
                        QueueConfig.RetiredSecret.newBuilder()
                            .setSecret(secret)
                            .setUntil(now + SECRET_OVERLAP.toMillis())
                            .build()),
            old.getRetiredSecretsList().stream())
        .filter(
            retired ->
                retired.getUntil() > now && !next.getSecretsList().contains(retired.getSecret()))
        .limit(MOST_RETIRED_SECRETS)
        .toList();
  }
}
