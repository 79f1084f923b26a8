package io.tickwell.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.gson.JsonObject;
import io.tickwell.cli.text.Instants;
import io.tickwell.cron.CronSchedule;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "cron",
    description = "Try out cron expressions.",
    subcommands = CronCommand.Preview.class)
final class CronCommand {
  @Command(name = "preview", description = "Show when an expression fires. Needs no server.")
  @SuppressWarnings("NullAway.Init") // Picocli sets the fields.
  static final class Preview implements Callable<Integer> {
    private static final Instant LATEST = Instant.parse("9999-01-01T00:00:00Z");

    @Parameters(paramLabel = "EXPR", description = "In quotes: '30 9 * * MON-FRI', or @daily.")
    private String expression;

    @Option(
        names = "--zone",
        paramLabel = "ZONE",
        description =
            "The zone of EXPR, --from and the output, such as Europe/Paris. Default: UTC.")
    private String zone = "";

    @Option(
        names = "--from",
        paramLabel = "TIME",
        description = "Show occurrences after this time. Default: now.")
    private String from = "now";

    @Option(names = "--count", paramLabel = "N", description = "How many to show. Default: 5.")
    private int count = 5;

    @Mixin private Output output = new Output();

    @Override
    public Integer call() throws IOException {
      checkArgument(count >= 1, "--count must be at least 1");
      CronSchedule schedule = CronSchedule.parse(expression, zone);
      ZoneId place = zone.isEmpty() ? ZoneOffset.UTC : ZoneId.of(zone);
      Instant start = Instants.parse(from, ZonedDateTime.now(place));
      checkArgument(start.isBefore(LATEST), "--from must be before the year 9999");
      OptionalLong next = schedule.next(start.toEpochMilli());
      for (int shown = 0; shown < count && next.isPresent(); shown++) {
        print(Instant.ofEpochMilli(next.getAsLong()).atZone(place));
        next = schedule.next(next.getAsLong());
      }
      return ExitCode.OK;
    }

    private void print(ZonedDateTime time) throws IOException {
      String utc = time.toInstant().toString();
      // RFC 3339 has no seconds in an offset.
      boolean wholeMinutes = time.getOffset().getTotalSeconds() % 60 == 0;
      String local = wholeMinutes ? DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time) : utc;
      JsonObject json = new JsonObject();
      json.addProperty("time", utc);
      json.addProperty("local", local);
      output.print(json, List.of(local));
    }
  }
}
