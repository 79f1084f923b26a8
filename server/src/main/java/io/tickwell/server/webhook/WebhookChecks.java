package io.tickwell.server.webhook;

import static com.google.common.base.Preconditions.checkArgument;

import io.tickwell.v1.Webhook;

/** Checks the form of a webhook's URL and secrets. It looks nothing up. */
public final class WebhookChecks {
  private static final int MOST_SECRETS = 3;

  private WebhookChecks() {}

  /**
   * Leaves the timeout to the caller.
   *
   * @throws IllegalArgumentException that names the field, and repeats nothing of its value
   */
  public static void check(Webhook webhook) {
    Target.parse(webhook.getUrl());
    int secrets = webhook.getSecretsCount();
    checkArgument(
        secrets >= 1 && secrets <= MOST_SECRETS,
        "webhook.secrets must hold 1-%s secrets, not %s",
        MOST_SECRETS,
        secrets);
    webhook.getSecretsList().forEach(Secrets::key);
  }
}
