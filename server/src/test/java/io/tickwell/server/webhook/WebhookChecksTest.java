package io.tickwell.server.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import io.tickwell.v1.Webhook;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebhookChecksTest {
  private static final String URL = "http://a.test/";

  @ParameterizedTest
  @CsvSource({
    "http://a.test, a.test:80, /",
    "HTTPS://A.test?x=%20, a.test:443, /?x=%20",
    "http://my_service:8080/a//b, my_service:8080, /a//b",
    "http://[::1]:9/, [::1]:9, /"
  })
  void aUrlGivesItsHostPortAndPath(String url, String authority, String path) {
    check(url, List.of(secret(24), secret(32), secret(64)));

    assertThat(Target.parse(url).origin().authority()).hasToString(authority);
    assertThat(Target.parse(url).path()).isEqualTo(path);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                           | is required
          a.test/hidden                | must start with http
          file:///hidden               | must start with http
          http:hidden                  | needs a host
          http:///hidden               | needs a host
          http://me:hidden@a.test/     | user name or password
          http://a.test/#hidden        | fragment
          http://a.test/hidden x       | no spaces
          http://a.test/hiddené        | ASCII
          http://a.test/?hidden=%      | is not a URL
          http://a.test:0/             | a port from 1
          http://a.test:hidden/        | a port from 1
          http://2130706433/           | usual form
          http://127.1/                | usual form
          http://0x7f000001/           | usual form
          http://0177.0.0.1/           | usual form
          http://127.0.0.1./           | usual form
          http://%31%32%37.0.0.1/      | usual form
          http://[fe80::1%25lo]/       | usual form
          """)
  void aWrongUrlIsRefusedAndNotRepeated(String url, String cause) {
    assertThatThrownBy(() -> check(url, List.of(secret(24))))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("webhook.url", cause)
        .extracting(Throwables::getStackTraceAsString)
        .asString()
        .doesNotContain("hidden");
  }

  @Test
  void aUrlMayHave2048Bytes() {
    String longest = URL + "x".repeat(2048 - URL.length());
    check(longest, List.of(secret(24)));

    assertThatThrownBy(() -> check(longest + "x", List.of(secret(24))))
        .hasMessage("webhook.url is 2049 bytes; the limit is 2048");
  }

  @Test
  void wrongSecretsAreRefusedAndNotRepeated() {
    for (List<String> secrets :
        List.of(
            List.<String>of(),
            Collections.nCopies(4, secret(24)),
            List.of(secret(23)),
            List.of(secret(65)),
            List.of(secret(24), secret(24) + "!"),
            List.of(secret(24).substring("whsec_".length())))) {
      assertThatThrownBy(() -> check(URL, secrets))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("webhook.secrets")
          .hasMessageNotContaining("AAAA")
          .hasNoCause();
    }
  }

  private static void check(String url, List<String> secrets) {
    WebhookChecks.check(Webhook.newBuilder().setUrl(url).addAllSecrets(secrets).build());
  }

  private static String secret(int bytes) {
    return "whsec_" + Base64.getEncoder().encodeToString(new byte[bytes]);
  }
}
