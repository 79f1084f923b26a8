package io.tickwell.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tickwell.it.process.Checkout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the compose file and the Dockerfile declare. */
class ComposeFileIT {
  private static final int GRPC_PORT = 7700;
  private static final int HTTP_PORT = 7701;

  private Compose compose;
  private Collection<Compose.Service> services;

  @BeforeEach
  void read() {
    compose = Compose.read();
    services = compose.services().values();
    assertThat(services).hasSize(3);
  }

  @Test
  void buildsAStagedImageThatRunsAsANumberedUserOtherThanRoot() throws IOException {
    for (Compose.Service service : services) {
      Image image = service.build().image();
      assertThat(Path.of(service.build().context())).isEqualTo(Checkout.root());
      assertThat(image.stages()).isGreaterThan(1);
      assertThat(image.copy().get(0))
          .endsWith("/" + Checkout.root().relativize(Checkout.distribution()));
      assertThat(image.only("USER")).matches("[1-9]\\d*:[1-9]\\d*");
      assertThat(service.user()).isNull();
      assertThat(service.entrypoint()).isNull();
      assertThat(service.capDrop()).containsExactly("ALL");
      assertThat(service.securityOpt()).containsExactly("no-new-privileges:true");
    }
  }

  @Test
  void publishesTheApiOnLoopbackOnlyAndRaftNotAtAll() {
    for (Compose.Service service : services) {
      assertThat(service.ports())
          .extracting(Compose.Port::hostIp, Compose.Port::target)
          .containsExactlyInAnyOrder(tuple("127.0.0.1", GRPC_PORT), tuple("127.0.0.1", HTTP_PORT));
    }
    assertThat(services.stream().flatMap(s -> s.ports().stream()).map(Compose.Port::published))
        .doesNotHaveDuplicates();
  }

  @Test
  void keepsEachNodesDataInItsOwnNamedVolume() throws IOException {
    for (Compose.Service service : services) {
      assertThat(service.volumes())
          .extracting(Compose.Volume::type, Compose.Volume::target)
          .containsExactly(
              tuple("volume", service.build().image().environment().get("TICKWELL_DATA")));
    }
    assertThat(services.stream().map(service -> service.volumes().get(0).source()))
        .containsExactlyInAnyOrderElementsOf(compose.volumes().keySet());
  }

  @Test
  void checksReadinessWithAProgramThatTheImageInstalls() throws IOException {
    for (Compose.Service service : services) {
      List<String> check = service.healthcheck().command();
      assertThat(service.healthcheck().test()).startsWith("CMD");
      assertThat(check).endsWith("http://127.0.0.1:" + HTTP_PORT + "/readyz");
      assertThat(service.build().image().all("RUN"))
          .anyMatch(script -> script.matches(".*apt-get install [^&]* " + check.get(0) + " .*"));
    }
  }

  @Test
  void restartsNodesThatExit() {
    assertThat(services).extracting(Compose.Service::restart).containsOnly("unless-stopped");
  }
}
