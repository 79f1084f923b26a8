package io.tickwell.client.worker;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.tickwell.v1.SubscribeRequest;
import io.tickwell.v1.SubscribeResponse;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** A session against leaders that are replaced at random, and deposed ones that keep talking. */
class ShardSessionModelTest {
  private static final int TASKS = 30;

  /** One epoch. It knows what was committed when it began, and what it is told. */
  private final class Leader {
    final long epoch = leaders.size() + 1;
    final Set<String> done = new HashSet<>(committed);
    final Set<String> handedOut = new HashSet<>();
    long attachment;
    Line line;
  }

  /** One stream. Messages wait in it for any length of time. */
  private record Line(
      long number, Leader leader, Queue<SubscribeRequest> up, Queue<SubscribeResponse> down) {}

  private final ShardSession session = new ShardSession("q", 0, 1);
  private final Set<String> committed = new HashSet<>();
  private final List<Leader> leaders = new ArrayList<>();
  private final List<Line> lines = new ArrayList<>();
  private final List<Delivery> waiting = new ArrayList<>();
  private final List<Delivery> running = new ArrayList<>();
  private final List<String> runs = new ArrayList<>();
  private Random random;

  @Property(tries = 500, seed = "2")
  void eachTaskRunsExactlyOnce(@ForAll long seed) {
    random = new Random(seed);
    leaders.add(new Leader());
    connect(newest());
    for (int step = 0; step < 1500; step++) {
      switch (random.nextInt(80)) {
        case 0 -> leaders.add(new Leader());
        case 1 -> connect(recent(leaders));
        case 2 -> connect(newest());
        case 3 -> takeAny(waiting).ifPresent(session::release);
        default -> advance(recent(lines));
      }
    }
    connect(newest());
    for (int step = 0; step < 10_000 && (committed.size() < TASKS || session.held() > 0); step++) {
      advance(Iterables.getLast(lines));
    }

    assertThat(runs).doesNotHaveDuplicates().hasSize(TASKS);
    assertThat(committed).hasSize(TASKS);
    assertThat(session.held()).isZero();
  }

  private void connect(Leader leader) {
    SubscribeRequest open = session.open(0);
    lines.add(
        new Line(session.stream(), leader, new ArrayDeque<>(List.of(open)), new ArrayDeque<>()));
  }

  private void advance(Line line) {
    switch (random.nextInt(6)) {
      case 0 -> Iterables.getLast(lines).up().addAll(session.poll(0));
      case 1 -> Optional.ofNullable(line.up().poll()).ifPresent(request -> serve(line, request));
      case 2 ->
          Optional.ofNullable(line.down().poll())
              .ifPresent(sent -> waiting.addAll(session.receive(line.number(), sent, 0).arrived()));
      case 3 -> handOut(line.leader());
      case 4 -> takeAny(waiting).ifPresent(this::start);
      default -> takeAny(running).ifPresent(session::ack);
    }
  }

  private void start(Delivery delivery) {
    runs.add(delivery.token());
    running.add(delivery);
  }

  private void serve(Line line, SubscribeRequest request) {
    Leader leader = line.leader();
    if (request.hasOpen()) {
      line.down().add(Responses.opened(leader.epoch, Duration.ofSeconds(1)));
    } else if (request.getReport().getAttachment() > leader.attachment) {
      leader.attachment = request.getReport().getAttachment();
      leader.line = line;
      leader.handedOut.clear();
      leader.handedOut.addAll(request.getReport().getTokensList());
    } else if (request.hasSettle() && line == leader.line) {
      request.getSettle().getReleasesList().forEach(leader.handedOut::remove);
      if (leader == newest()) {
        committed.addAll(request.getSettle().getAcksList());
        leader.done.addAll(committed);
        line.down().add(Responses.confirmed(request.getSettle().getNumber()));
      }
    }
  }

  private void handOut(Leader leader) {
    String id = "t" + random.nextInt(TASKS);
    if (leader.line != null && !leader.done.contains(id) && leader.handedOut.add(id)) {
      leader.line.down().add(Responses.firings(id));
    }
  }

  private Leader newest() {
    return Iterables.getLast(leaders);
  }

  private <T> T recent(List<T> list) {
    return list.get(Math.max(0, list.size() - 1 - Math.max(0, random.nextInt(6) - 3)));
  }

  private Optional<Delivery> takeAny(List<Delivery> list) {
    return list.isEmpty()
        ? Optional.empty()
        : Optional.of(list.remove(random.nextInt(list.size())));
  }
}
