package io.tickwell.it.sdk;

import io.tickwell.client.ClientOptions;
import io.tickwell.client.Tickwell;
import io.tickwell.it.process.Patience;

/** Clients whose deadline only a fault reaches, even on a busy machine. */
final class Clients {
  private Clients() {}

  static Tickwell connect(String addresses) {
    return Tickwell.connect(addresses, ClientOptions.defaults().withDeadline(Patience.LIMIT));
  }
}
