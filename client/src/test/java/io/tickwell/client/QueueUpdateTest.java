package io.tickwell.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.tickwell.client.QueueUpdate.Setting;
import io.tickwell.v1.GetQueueResponse;
import io.tickwell.v1.UpdateQueueRequest;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class QueueUpdateTest {
  private static final QueueUpdate HOOK =
      QueueUpdate.create().webhookUrl("http://hook.invalid/").webhookSecrets(List.of("whsec_mine"));

  @Test
  void theMaskNamesWhatWasGivenEvenIfItIsZero() {
    UpdateQueueRequest request =
        request(QueueUpdate.create().paused(false).rate(0).maxAttempts(3).reset(Setting.RETENTION));

    assertThat(request.getUpdateMask().getPathsList())
        .containsExactly("paused", "rate", "max_attempts", "retention");
    assertThat(request.getSettings())
        .isEqualTo(io.tickwell.v1.QueueSettings.newBuilder().setMaxAttempts(3).build());
  }

  @Test
  void aResetUndoesWhatCameBeforeIt() {
    UpdateQueueRequest removal = request(HOOK.reset(Setting.WEBHOOK));
    UpdateQueueRequest timeout =
        request(HOOK.webhookTimeout(Duration.ofSeconds(1)).reset(Setting.WEBHOOK_TIMEOUT));

    assertThat(removal.getUpdateMask().getPathsList()).containsExactly("webhook");
    assertThat(removal.getSettings().hasWebhook()).isFalse();
    assertThat(timeout.getUpdateMask().getPathsList())
        .containsExactly("webhook.url", "webhook.secrets", "webhook.timeout");
    assertThat(timeout.getSettings()).isEqualTo(request(HOOK).getSettings());
  }

  @Test
  void aNegativeCountIsNotSentAsAHugeOne() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> QueueUpdate.create().maxPending(-1))
        .withMessage("max_pending must not be negative");
  }

  @Test
  void nothingPrintsASecret() {
    QueueInfo info =
        new QueueInfo(
            GetQueueResponse.newBuilder().setSettings(request(HOOK).getSettings()).build());

    assertThat(List.of(HOOK, info, info.settings()))
        .allSatisfy(
            each -> assertThat(each.toString()).contains("hook.invalid").doesNotContain("mine"));
  }

  private static UpdateQueueRequest request(QueueUpdate update) {
    return update.toRequest("q", "r");
  }
}
