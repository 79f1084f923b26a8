package io.tickwell.bench.driver;

import io.tickwell.client.CancelResult;
import java.util.List;
import java.util.OptionalLong;

/** One queue of a system under test. Many threads call it at once. */
public interface TimerQueue {
  String name();

  /** Returns once the timer is durable. */
  default void add(Timer timer) throws Exception {
    addAll(List.of(timer));
  }

  /** Returns once all are durable, using the system's best batching or pipelining. */
  void addAll(List<Timer> timers) throws Exception;

  /** Returns once the cancels are durable, with the outcome for each id. */
  default List<CancelResult.Outcome> cancelAll(List<String> ids) throws Exception {
    throw new UnsupportedOperationException(name() + " is not set up to cancel");
  }

  /** Returns once timers are being delivered. Each is acked after the handler has seen it. */
  Subscription consume(Handler handler) throws Exception;

  /** How many timers are waiting, if the system is set up to say. */
  default OptionalLong pending() {
    return OptionalLong.empty();
  }

  default Batching batching() {
    return Batching.STANDARD;
  }

  /** The unit in which the system takes a delay. */
  default int delayStepMillis() {
    return 1;
  }

  /** Called from any thread. */
  interface Handler {
    void fired(byte[] payload);

    /** The system has confirmed this many more acks. */
    void acked(int count);
  }

  /** Deliveries that are under way. */
  @FunctionalInterface
  interface Subscription {
    /** For a client whose process ends with the run. */
    Subscription UNTIL_EXIT = () -> {};

    /** Does not wait: after a failure there may be no server to take leave of. */
    void stop();
  }
}
