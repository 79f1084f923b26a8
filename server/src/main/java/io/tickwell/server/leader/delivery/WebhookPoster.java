package io.tickwell.server.leader.delivery;

import io.tickwell.v1.Firing;
import io.tickwell.v1.Webhook;

/** Sends firings to webhooks, and acks or fails each as any holder would. It never blocks. */
public interface WebhookPoster {
  /**
   * Starts one request.
   *
   * @param webhook with its timeout, and every secret that is to sign
   * @param ended run once, on any thread, when the request no longer takes a connection or memory
   */
  void post(Webhook webhook, Firing firing, Runnable ended);
}
