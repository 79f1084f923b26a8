package io.tickwell.client.worker;

import static io.tickwell.client.worker.Responses.confirmed;
import static io.tickwell.client.worker.Responses.firings;
import static io.tickwell.client.worker.Responses.opened;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.tickwell.protocol.Limits;
import io.tickwell.v1.SubscribeRequest;
import io.tickwell.v1.SubscribeRequest.MessageCase;
import io.tickwell.v1.SubscribeResponse;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShardSessionTest {
  private static final Duration HEARTBEAT = Duration.ofMillis(250);

  private final ShardSession session = new ShardSession("q", 2, 77);
  private long now;

  @Test
  void refusesAnOlderEpoch() {
    attach(5);

    assertThat(attach(4)).isEmpty();
    assertThat(session.needsStream()).isTrue();
    assertThat(receive(firings("a")).arrived()).isEmpty();
  }

  @Test
  void ignoresAStreamThatItHasLeft() {
    attach(1);
    long old = session.stream();
    attach(1);

    assertThat(session.receive(old, firings("a"), now).arrived()).isEmpty();
    session.ended(old, false);
    assertThat(session.isAttached()).isTrue();
  }

  @Test
  void reportsAllThatIsNeitherConfirmedNorReleasedAndSettlesAgain() {
    long first = attach(1).get(0).getReport().getAttachment();
    List<Delivery> held = receive(firings("confirmed", "acked", "released", "running")).arrived();
    session.ack(held.get(0));
    session.poll(now);
    session.ack(held.get(1));
    session.poll(now);
    assertThat(receive(confirmed(1)).confirmed()).containsExactly(held.get(0));
    session.release(held.get(2));

    List<SubscribeRequest> sent = attach(2);

    assertThat(sent).hasSize(2);
    assertThat(sent.get(0).getReport().getTokensList()).containsExactly("acked", "running");
    assertThat(sent.get(0).getReport().getAttachment()).isGreaterThan(first);
    assertThat(sent.get(1).getSettle().getAcksList()).containsExactly("acked");
    assertThat(sent.get(1).getSettle().getReleasesList()).isEmpty();
  }

  @Test
  void aRepeatedTokenIsSettledAgainAndNotRunAgain() {
    attach(1);
    session.ack(receive(firings("a")).arrived().get(0));
    session.poll(now);

    assertThat(receive(firings("a")).arrived()).isEmpty();
    assertThat(receive(confirmed(1)).confirmed()).isEmpty();
    assertThat(session.poll(now).get(0).getSettle().getAcksList()).containsExactly("a");
    assertThat(receive(confirmed(2)).confirmed()).hasSize(1);
  }

  @Test
  void sendsHeartbeatsAndLeavesASilentStream() {
    attach(1);
    now += HEARTBEAT.toNanos();
    assertThat(session.poll(now)).containsExactly(SubscribeRequest.getDefaultInstance());
    receive(SubscribeResponse.getDefaultInstance());

    now += ShardSession.SILENT_INTERVALS * HEARTBEAT.toNanos();
    session.poll(now);
    assertThat(session.isAttached()).isTrue();
    session.poll(now + 1);
    assertThat(session.needsStream()).isTrue();
  }

  @Test
  void leavesAStreamThatIsNeverOpened() {
    session.open(now);
    session.poll(now + ShardSession.OPEN_TIMEOUT_NANOS + 1);

    assertThat(session.needsStream()).isTrue();
  }

  @Test
  void keepsSettlesWithinTheLimits() {
    attach(1);
    String[] ids = IntStream.range(0, 25_000).mapToObj(i -> "t" + i).toArray(String[]::new);
    List<Delivery> held = receive(firings(ids)).arrived();
    held.subList(0, 20_000).forEach(session::ack);
    held.subList(20_000, 25_000).forEach(each -> session.fail(each, "€".repeat(2000), false));

    List<SubscribeRequest.Settle> settles =
        session.poll(now).stream().map(SubscribeRequest::getSettle).toList();

    assertThat(settles)
        .allMatch(each -> each.getAcksCount() + each.getFailuresCount() <= Limits.BATCH_ITEMS)
        .allMatch(each -> each.getSerializedSize() < Limits.BATCH_BYTES);
    assertThat(receive(confirmed(settles.size())).confirmed()).hasSize(25_000);
  }

  @Test
  void saysLeaveOnlyOnceAllIsConfirmedAndAgainIfTheStreamBreaks() {
    session.setWindow(5);
    attach(1);
    Delivery running = receive(firings("a")).arrived().get(0);
    session.leave();
    assertThat(session.poll(now))
        .containsExactly(SubscribeRequest.newBuilder().setWindow(0).build());
    session.ack(running);
    assertThat(kinds(session.poll(now))).containsExactly(MessageCase.SETTLE);
    receive(confirmed(1));
    assertThat(kinds(session.poll(now))).containsExactly(MessageCase.LEAVE);
    assertThat(receive(firings("late")).arrived()).isEmpty();

    session.ended(session.stream(), false);
    assertThat(kinds(attach(2))).containsExactly(MessageCase.REPORT, MessageCase.LEAVE);
    session.ended(session.stream(), true);
    assertThat(session.hasLeft()).isTrue();
  }

  private List<SubscribeRequest> attach(long epoch) {
    session.open(now);
    receive(opened(epoch, HEARTBEAT));
    return session.poll(now);
  }

  private ShardSession.Received receive(SubscribeResponse response) {
    return session.receive(session.stream(), response, now);
  }

  private static List<MessageCase> kinds(List<SubscribeRequest> messages) {
    return Lists.transform(messages, SubscribeRequest::getMessageCase);
  }
}
