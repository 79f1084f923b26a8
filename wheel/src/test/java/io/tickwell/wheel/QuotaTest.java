package io.tickwell.wheel;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class QuotaTest {
  @Test
  void admitsWhileAnEntryIsCollectedButItsCancelIsNotYetCounted() {
    Quota quota = new Quota(2);
    quota.admit();

    quota.collected(1);
    quota.admit();
    assertThat(quota.pending()).isEqualTo(2);

    quota.cancelled();
    assertThat(quota.pending()).isEqualTo(1);
  }
}
