package io.tickwell.server.leader.state;

import io.tickwell.stored.v1.QueueConfig;
import io.tickwell.v1.QueueSettings;
import io.tickwell.v1.Webhook;

/** What follows from a queue's stored settings. */
public final class Configs {
  private Configs() {}

  /** The settings as callers see them: without secrets. */
  public static QueueSettings shown(QueueConfig config) {
    QueueSettings settings = config.getSettings();
    return settings.hasWebhook()
        ? settings.toBuilder().setWebhook(settings.getWebhook().toBuilder().clearSecrets()).build()
        : settings;
  }

  /** The webhook with every secret that signs at this time. */
  public static Webhook signing(QueueConfig config, long now) {
    Webhook.Builder webhook = config.getSettings().getWebhook().toBuilder();
    config.getRetiredSecretsList().stream()
        .filter(retired -> retired.getUntil() > now)
        .forEach(retired -> webhook.addSecrets(retired.getSecret()));
    return webhook.build();
  }

  /**
   * Whether the queue may have a permit. Otherwise the log must know of each firing that is out.
   */
  public static boolean allowPermits(QueueSettings settings) {
    return !settings.getPaused() && settings.getMaxInFlight() == 0 && !settings.hasWebhook();
  }
}
