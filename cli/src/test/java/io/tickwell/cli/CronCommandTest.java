package io.tickwell.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronCommandTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @Test
  void showsTimesInTheZone() {
    assertThat(preview("30 2 * * *", "--zone=Europe/Paris", "--from=2027-03-27 02:00", "--count=3"))
        .isZero();
    assertThat(out.toString().lines())
        .containsExactly(
            "2027-03-27T02:30:00+01:00", "2027-03-28T03:00:00+02:00", "2027-03-29T02:30:00+02:00");
  }

  @Test
  void showsFiveTimesInUtcFromNowByDefault() {
    Instant before = Instant.now();

    assertThat(preview("@daily")).isZero();
    assertThat(out.toString().lines())
        .hasSize(5)
        .allMatch(line -> line.endsWith("T00:00:00Z") && Instant.parse(line).isAfter(before));
  }

  @Test
  void printsJson() {
    preview("@daily", "--zone=Asia/Tokyo", "--from=2027-01-01", "--count=1", "--json");

    assertThat(out.toString().strip())
        .isEqualTo("{\"time\":\"2027-01-01T15:00:00Z\",\"local\":\"2027-01-02T00:00:00+09:00\"}");
  }

  @Test
  void usesUtcWhereRfc3339CannotHoldTheOffset() {
    preview("@daily", "--zone=Africa/Monrovia", "--from=1971-01-01", "--count=1");

    assertThat(out.toString().strip()).isEqualTo("1971-01-02T00:44:30Z");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 0 30 2 * | --count=1                | cron.expression never fires
          @daily     | --zone=Mars              | cron.zone
          @daily     | --count=0                | --count
          @daily     | --from=soon              | is not a time
          @daily     | --from=@9999999999999999 | --from
          """)
  void wrongUsageGetsOneLineAndStatus2(String expression, String option, String cause) {
    assertThat(preview(expression, option)).isEqualTo(2);
    assertThat(err.toString()).contains(cause).hasLineCount(1);
    assertThat(out.toString()).isEmpty();
  }

  private int preview(String... arguments) {
    return Main.commandLine(Map.of())
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err))
        .execute(
            Stream.concat(Stream.of("cron", "preview"), Stream.of(arguments))
                .toArray(String[]::new));
  }
}
