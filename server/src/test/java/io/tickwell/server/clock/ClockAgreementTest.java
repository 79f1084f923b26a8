package io.tickwell.server.clock;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ClockAgreementTest {
  private static final long TRUE = 1_800_000_000_000_000L;
  private static final long MINUTE = 60_000_000;
  private static final long YEAR = 365 * 24 * 60 * MINUTE;

  private final ClockAgreement three = new ClockAgreement(3);
  private long nanos;

  @Test
  void aNodeKeepsItsOwnClockWhileAnotherAgrees() {
    observe(three, TRUE, TRUE + 20_000, TRUE + YEAR);

    assertThat(three.offset()).isEqualTo(TRUE);
  }

  @Test
  void aWrongClockGivesWayToTheOthers() {
    for (long error : new long[] {MINUTE, -MINUTE, YEAR, -YEAR}) {
      ClockAgreement agreement = new ClockAgreement(3);
      observe(agreement, TRUE + error, TRUE, TRUE);

      assertThat(agreement.offset()).isEqualTo(TRUE);
    }
  }

  @Test
  void twoNodesThatDisagreeDoNotKnowTheTimeUnlessOneAlreadyDoes() {
    observe(three, TRUE + YEAR);
    observe(three, TRUE + YEAR, TRUE);
    assertThat(three.offset()).isNull();

    three.observe(
        TRUE + YEAR, List.of(Reading.exactly(TRUE)), List.of(Reading.exactly(TRUE)), nanos);
    assertThat(three.offset()).isEqualTo(TRUE);
  }

  @Test
  void aStepOnAMinorityIsNeverAdoptedEvenWithANodeDown() {
    observe(three, TRUE, TRUE, TRUE);
    for (int second = 0; second < 60; second++) {
      observe(three, TRUE + MINUTE, TRUE, TRUE);
      observe(three, TRUE + MINUTE, TRUE);
      observe(three, TRUE - MINUTE);
    }

    assertThat(three.offset()).isEqualTo(TRUE);
    assertThat(three.steps()).isZero();
  }

  @Test
  void aLoneNodeAdoptsAStepThatHoldsInEitherDirection() {
    ClockAgreement alone = new ClockAgreement(1);
    observe(alone, TRUE);
    for (long time : new long[] {TRUE + YEAR, TRUE}) {
      Long before = alone.offset();
      for (int second = 0; second < 5; second++) {
        observe(alone, time);
        assertThat(alone.offset()).isEqualTo(before);
      }
      observe(alone, time);
      assertThat(alone.offset()).isEqualTo(time);
    }
    assertThat(alone.steps()).isEqualTo(2);
  }

  @Test
  void aStepThatIsUndoneIsNeverSeen() {
    ClockAgreement alone = new ClockAgreement(1);
    for (int second = 0; second < 60; second++) {
      observe(alone, second % 4 == 0 ? TRUE : TRUE + YEAR);
      assertThat(alone.offset()).isEqualTo(TRUE);
    }
  }

  @Test
  void aSlowProbeDoesNotLoosenAReadingButAStepReplacesIt() {
    Reading quick = new Reading(TRUE - 100, TRUE + 100);
    Reading stepped = new Reading(TRUE + MINUTE, TRUE + MINUTE + 900);

    assertThat(new Reading(TRUE - 900_000, TRUE + 900_000).refinedBy(quick, 0)).isEqualTo(quick);
    assertThat(stepped.refinedBy(quick, 0)).isEqualTo(stepped);
  }

  private void observe(ClockAgreement agreement, long own, long... others) {
    nanos += SECONDS.toNanos(1);
    agreement.observe(
        own, LongStream.of(others).mapToObj(Reading::exactly).toList(), List.of(), nanos);
  }
}
