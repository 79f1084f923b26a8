package io.tickwell.server.leader.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.protobuf.util.JsonFormat;
import io.tickwell.protocol.Times;
import io.tickwell.server.leader.delivery.RetryPolicy;
import io.tickwell.server.leader.state.Configs;
import io.tickwell.stored.v1.QueueConfig;
import io.tickwell.v1.UpdateQueueRequest;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UpdatesTest {
  private static final String OLD = "whsec_" + "A".repeat(32);
  private static final String NEW = "whsec_" + "B".repeat(32);
  private static final long DAY = Duration.ofDays(1).toMillis();

  private QueueConfig config = QueueConfig.newBuilder().setSettings(RetryPolicy.DEFAULTS).build();

  @Test
  void changesWhatIsSetOrNamedAndNothingElse() throws Exception {
    update("{settings: {rate: 5, maxAttempts: 2, paused: true, retention: '0s'}}");
    update("{settings: {rate: 9, maxInFlight: 3}, updateMask: 'maxInFlight,paused,maxAttempts'}");

    assertThat(config.getSettings())
        .isEqualTo(
            RetryPolicy.DEFAULTS.toBuilder()
                .setRate(5)
                .setMaxInFlight(3)
                .setRetention(Times.toProto(Duration.ZERO))
                .build());
  }

  @Test
  void aDroppedSecretSignsForADayAndIsNeverShown() throws Exception {
    update("{settings: {webhook: {url: 'http://localhost/', secrets: ['" + OLD + "']}}}");
    update("{settings: {webhook: {secrets: ['" + NEW + "']}}}");

    assertThat(Configs.signing(config, DAY - 1).getSecretsList()).containsExactly(NEW, OLD);
    assertThat(Configs.signing(config, DAY).getSecretsList()).containsExactly(NEW);
    assertThat(Configs.shown(config).toString()).contains("localhost").doesNotContain("whsec");

    update("{updateMask: 'webhook'}");
    assertThat(config)
        .isEqualTo(QueueConfig.newBuilder().setSettings(RetryPolicy.DEFAULTS).build());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{settings: {maxAttempts: 0}} | max_attempts",
        "{settings: {maxAttempts: 4000000000}} | max_attempts",
        "{settings: {retention: '-1s'}} | retention",
        "{settings: {retention: '99999999s'}} | retention",
        "{settings: {minBackoff: '0s'}} | min_backoff",
        "{settings: {minBackoff: '7200s'}} | max_backoff",
        "{settings: {rate: -1}} | rate",
        "{settings: {rate: 'NaN'}} | rate",
        "{settings: {maxInFlight: 4000000000}} | max_in_flight",
        "{settings: {maxPending: '18000000000000000000'}} | max_pending",
        "{settings: {webhook: {timeout: '1s'}}} | webhook.url",
        "{settings: {webhook: {url: 'http://localhost/'}}} | webhook.secrets",
        "{settings: {paused: false}} | update_mask",
        "{updateMask: 'speed'} | speed",
        "{updateMask: 'retention.seconds'} | retention.seconds"
      })
  void namesAnInvalidSetting(String request, String named) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> update(request))
        .withMessageContaining(named);
  }

  private void update(String json) throws Exception {
    UpdateQueueRequest.Builder request = UpdateQueueRequest.newBuilder();
    JsonFormat.parser().merge(json, request);
    config = Updates.apply(config, request.build(), RetryPolicy.DEFAULTS, 0).build();
  }
}
