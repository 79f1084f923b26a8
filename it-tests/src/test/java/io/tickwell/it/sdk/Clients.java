package io.tickwell.it.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.grpc.Status;
import io.tickwell.client.ClientOptions;
import io.tickwell.client.Tickwell;
import io.tickwell.client.TickwellException;
import io.tickwell.it.process.Patience;

/** Clients whose deadline only a fault reaches, even on a busy machine. */
final class Clients {
  private Clients() {}

  static Tickwell connect(String addresses) {
    return Tickwell.connect(addresses, ClientOptions.defaults().withDeadline(Patience.LIMIT));
  }

  /** The code of a call that must be refused. */
  static Status.Code refusal(Runnable call) {
    TickwellException failure = catchThrowableOfType(TickwellException.class, call::run);
    assertThat(failure.refused()).isTrue();
    return failure.code();
  }
}
