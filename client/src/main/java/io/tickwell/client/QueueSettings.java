package io.tickwell.client;

import com.google.protobuf.TextFormat;
import io.tickwell.protocol.Times;
import java.time.Duration;
import java.util.Optional;

/** A queue's settings, as they were when read. {@link QueueUpdate} explains and changes them. */
public record QueueSettings(io.tickwell.v1.QueueSettings proto) {
  /** Whether nothing is handed out. */
  public boolean paused() {
    return proto.getPaused();
  }

  /** How long a finished id is remembered. */
  public Duration retention() {
    return Times.toJava(proto.getRetention());
  }

  /** How many failed attempts make a task dead. */
  public int maxAttempts() {
    return proto.getMaxAttempts();
  }

  /** The wait after a first failure. */
  public Duration minBackoff() {
    return Times.toJava(proto.getMinBackoff());
  }

  /** The longest wait after a failure. */
  public Duration maxBackoff() {
    return Times.toJava(proto.getMaxBackoff());
  }

  /** The limit on firings a second, or zero. */
  public double rate() {
    return proto.getRate();
  }

  /** The limit on firings that are out at once, or zero. */
  public long maxInFlight() {
    return Integer.toUnsignedLong(proto.getMaxInFlight());
  }

  /** The limit on scheduled and firing tasks, or zero. */
  public long maxPending() {
    return proto.getMaxPending();
  }

  /** Where firings are POSTed. Empty if they go to workers. */
  public Optional<String> webhookUrl() {
    return webhook().map(io.tickwell.v1.Webhook::getUrl);
  }

  /** How long a webhook request may take. Empty if there is no webhook. */
  public Optional<Duration> webhookTimeout() {
    return webhook().map(webhook -> Times.toJava(webhook.getTimeout()));
  }

  @Override
  public String toString() {
    return "QueueSettings[" + withoutSecrets(proto) + "]";
  }

  static String withoutSecrets(io.tickwell.v1.QueueSettings settings) {
    io.tickwell.v1.QueueSettings.Builder shown = settings.toBuilder();
    if (shown.hasWebhook()) {
      shown.getWebhookBuilder().clearSecrets();
    }
    return TextFormat.printer().emittingSingleLine(true).printToString(shown).strip();
  }

  private Optional<io.tickwell.v1.Webhook> webhook() {
    return proto.hasWebhook() ? Optional.of(proto.getWebhook()) : Optional.empty();
  }
}
