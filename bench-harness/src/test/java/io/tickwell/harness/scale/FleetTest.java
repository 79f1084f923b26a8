package io.tickwell.harness.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FleetTest {
  private final Fleet fleet = new Fleet(101);

  @BeforeEach
  void oneOfTwoSilentDevicesFires() {
    fleet.confirmed(0, 1000);
    fleet.confirmed(100, 2000);
    // Answers may arrive out of order.
    fleet.confirmed(100, 1500);
    fleet.fired(Fleet.id(0), 1007);
  }

  @Test
  void exactlyTheSilentDevicesPass() {
    fleet.fired(Fleet.id(100), 2000);

    assertThat(fleet.worstLatenessMillis()).isEqualTo(7);
  }

  @Test
  void aMissingFiringFails() {
    assertFails("only 1 of the 2");
  }

  @Test
  void anEarlyFiringFails() {
    fleet.fired(Fleet.id(100), 1999);

    assertFails("1 ms early");
  }

  @Test
  void aSecondFiringFails() {
    fleet.fired(Fleet.id(0), 1008);

    assertFails("device-0 fired twice");
  }

  @Test
  void aLiveDeviceThatFiresFails() {
    fleet.fired(Fleet.id(1), 3000);

    assertFails("device-1 fired although");
  }

  private void assertFails(String cause) {
    assertThatIllegalStateException()
        .isThrownBy(fleet::worstLatenessMillis)
        .withMessageContaining(cause);
  }
}
