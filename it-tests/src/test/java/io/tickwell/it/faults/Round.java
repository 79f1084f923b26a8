package io.tickwell.it.faults;

import io.tickwell.it.process.Patience;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Faults that overlap, after which the cluster must recover.
 *
 * @param victim the position of the first fault's host; a second fault has the next one
 * @param seed decides the faults' details
 */
record Round(List<Fault> faults, int victim, Duration length, long seed) {
  /** These harm neither storage nor clocks, so at most one node's are ever wrong. */
  static final List<Fault> COMPANIONS =
      List.of(
          Fault.KILL,
          Fault.FREEZE,
          Fault.ISOLATE,
          Fault.CUT_FROM_PEERS,
          Fault.CUT_ONE_WAY,
          Fault.PACKET_LOSS,
          Fault.PACKET_DELAY);

  /** Endless. Every kind leads one round before any leads another. */
  static Iterator<Round> shuffled(long seed) {
    Random random = new Random(seed);
    return Stream.generate(() -> deck(random)).flatMap(List::stream).iterator();
  }

  /** A short round for each of these faults. */
  static Iterator<Round> each(List<Fault> faults, long seed) {
    Random random = new Random(seed);
    return faults.stream().map(fault -> of(List.of(fault), 1500, random)).iterator();
  }

  private static List<Round> deck(Random random) {
    List<Fault> kinds = Arrays.asList(Fault.values());
    Collections.shuffle(kinds, random);
    List<Round> rounds = new ArrayList<>();
    for (Fault kind : kinds) {
      Fault companion = COMPANIONS.get(random.nextInt(COMPANIONS.size()));
      List<Fault> faults =
          kind.touchesOneNode() && random.nextInt(4) > 0 ? List.of(kind, companion) : List.of(kind);
      // One round in ten outlasts the timeout of a worker's session.
      rounds.add(of(faults, random.nextInt(10) == 0 ? 12_000 : random.nextInt(200, 3000), random));
    }
    return rounds;
  }

  private static Round of(List<Fault> faults, int millis, Random random) {
    return new Round(faults, random.nextInt(3), Duration.ofMillis(millis), random.nextLong());
  }

  /** Inflicts the faults one after another, and cures them in the opposite order. */
  void play(Lab lab) throws IOException {
    Random random = new Random(seed);
    Deque<Fault.Cure> cures = new ArrayDeque<>();
    for (Fault fault : faults) {
      Host host = lab.hosts().get((victim + cures.size()) % lab.hosts().size());
      cures.push(fault.inflict(new Strike(lab, host, random)));
      Patience.sleepUntil(Instant.now().plus(length.dividedBy(faults.size())));
    }
    for (Fault.Cure cure : cures) {
      cure.apply();
    }
  }
}
