package io.tickwell.client.worker;

import io.tickwell.protocol.Times;
import io.tickwell.v1.Firing;
import io.tickwell.v1.SubscribeResponse;
import java.time.Duration;

/** What a leader says on a worker's stream. A firing's id is also its token. */
public final class Responses {
  private Responses() {}

  public static SubscribeResponse opened(long epoch, Duration heartbeatInterval) {
    return SubscribeResponse.newBuilder()
        .setOpened(
            SubscribeResponse.Opened.newBuilder()
                .setEpoch(epoch)
                .setHeartbeatInterval(Times.toProto(heartbeatInterval)))
        .build();
  }

  public static SubscribeResponse firings(String... ids) {
    SubscribeResponse.Builder response = SubscribeResponse.newBuilder();
    for (String id : ids) {
      response.addFirings(Firing.newBuilder().setId(id).setToken(id));
    }
    return response.build();
  }

  public static SubscribeResponse confirmed(long number) {
    return SubscribeResponse.newBuilder().setConfirmed(number).build();
  }
}
