package io.tickwell.server.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.InetAddresses;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules, over a made-up resolver. Nothing here connects or asks a name server. */
class AllowListTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # rule          | the URL's host         | what names resolve to | admitted
          10.0.0.1:80     | 10.0.0.1               |                 | true
          10.0.0.1:80     | 10.0.0.1:81            |                 | false
          10.0.0.1:80     | 10.0.0.2               |                 | false
          10.0.0.1:80     | a.test                 | 10.0.0.1        | true
          10.0.0.1:80     | a.test                 | 10.0.0.2        | false
          10.0.0.1:80     | [::ffff:10.0.0.1]      |                 | true
          [fd00::1]:80    | [FD00:0::1]            |                 | true
          A.test:80       | a.TEST                 | 10.0.0.1        | true
          a.test:80       | a.test:81              | 10.0.0.1        | false
          a.test:80       | b.test                 | 10.0.0.1        | false
          a.test:80       | 10.0.0.1               | 10.0.0.1        | true
          a.test:80       | 10.0.0.2               | 10.0.0.1        | false
          a.test:80       | a.test                 | 169.254.1.1     | false
          a.test:80       | 169.254.1.1            | 169.254.1.1     | false
          a.test:80       | a.test                 | fe80::1         | false
          a.test:80       | a.test                 | 224.0.0.1       | false
          a.test:80       | a.test                 | 0.0.0.0         | false
          169.254.0.0/16  | a.test                 | 169.254.1.1     | true
          10.0.0.0/8      | 10.255.255.255:9       |                 | true
          10.0.0.0/8      | 11.0.0.0               |                 | false
          10.0.0.0/8      | 9.255.255.255          |                 | false
          10.1.2.3/23     | 10.1.3.200             |                 | true
          10.1.2.3/32     | 10.1.2.2               |                 | false
          fd00::/8        | [fdff::1]              |                 | true
          fd00::/8        | [ff00::]               |                 | false
          0.0.0.0/0       | 200.1.1.1              |                 | true
          0.0.0.0/0       | [::1]                  |                 | false
          0.0.0.0/0       | 0.0.0.0                |                 | false
          ::/0            | 10.0.0.1               |                 | false
          ::/0            | [::ffff:10.0.0.1]      |                 | false
          ::/0            | [::]                   |                 | false
          """)
  void aRuleAdmitsOnlyItsAddresses(String rule, String host, String resolved, boolean admitted) {
    var found = find(rule, host, name -> new InetAddress[] {InetAddresses.forString(resolved)});

    assertThat(found.handle((addresses, error) -> error == null).join()).isEqualTo(admitted);
  }

  @Test
  void onlyTheAdmittedAddressesOfANameAreUsed() {
    InetAddress inside = InetAddresses.forString("10.0.0.1");
    InetAddress outside = InetAddresses.forString("11.0.0.1");

    assertThat(find("10.0.0.0/8", "a.test", name -> new InetAddress[] {outside, inside}).join())
        .containsExactly(inside);
  }

  @Test
  void aMappedAddressFromANameServerCountsAsIpv4() throws UnknownHostException {
    byte[] bytes = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1, (byte) 169, (byte) 254, 1, 1};
    InetAddress[] mapped = {Inet6Address.getByAddress("a.test", bytes, 0)};

    for (String rule : List.of("::/0", "a.test:80")) {
      assertThatThrownBy(find(rule, "a.test", name -> mapped)::join)
          .hasMessageContaining("not allowed");
    }
  }

  @Test
  void aNameThatNoRuleCouldAdmitIsNotLookedUp() {
    AtomicInteger lookups = new AtomicInteger();

    for (String rule : List.of("", "a.test:81")) {
      var found = find(rule, "a.test", name -> new InetAddress[lookups.getAndIncrement()]);
      assertThatThrownBy(found::join).hasMessageContaining("--webhook-allow a.test:80");
    }
    assertThat(lookups).hasValue(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a.test               | a port from 1
          a.test:0             | a port from 1
          a.test:65536         | a port from 1
          10.0.0.1             | a port from 1
          ::1:80               | brackets
          *.test:80            | a host name
          127.1:80             | usual form
          0.0.0.0:80           | a host's own address
          http://a.test:80     | no scheme or path
          010.0.0.0/8          | an IP address before
          10.0.0.0/33          | from 0 to 32
          10.0.0.0/            | from 0 to 32
          ::ffff:10.0.0.0/104  | from 0 to 32
          ::/129               | from 0 to 128
          """)
  void aWrongRuleIsRefusedWithTheCause(String rule, String cause) {
    assertThatThrownBy(() -> AllowList.parse(List.of(rule)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("--webhook-allow", rule, cause);
  }

  private static CompletableFuture<List<InetAddress>> find(
      String rule, String host, Addresses.Resolver resolver) {
    try (Addresses addresses = new Addresses(AllowList.parse(List.of(rule)), resolver)) {
      var found = addresses.of(Target.parse("http://" + host).origin().authority());
      found.exceptionally(error -> List.of()).join();
      return found;
    }
  }
}
