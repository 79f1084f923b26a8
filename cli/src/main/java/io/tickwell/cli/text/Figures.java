package io.tickwell.cli.text;

import com.google.errorprone.annotations.FormatMethod;
import com.google.gson.Gson;
import com.google.gson.JsonObject;
import io.tickwell.bench.measure.Firings;
import io.tickwell.bench.measure.Percentiles;
import io.tickwell.bench.workload.Result;
import io.tickwell.bench.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What {@code bench} and {@code demo} measured, for people and as JSON. */
public final class Figures {
  private static final Gson GSON = new Gson();

  private Figures() {}

  public static List<String> text(Workload workload, Result result) {
    List<String> lines = new ArrayList<>();
    lines.add(
        format(
            "%s: %,d tasks/s (%,d in %.2f s)",
            workload.label(), result.perSecond(), result.tasks(), result.seconds()));
    if (result.callLatency() != null) {
      lines.add("  latency " + text(result.callLatency()));
    }
    if (result.firings() != null) {
      text(result.firings()).forEach(line -> lines.add("  " + line));
    }
    return lines;
  }

  public static List<String> text(Firings firings) {
    return List.of(
        format(
            "%,d added, %,d cancelled, %,d fired",
            firings.added(), firings.cancelled(), firings.fired()),
        broken(firings),
        "lateness " + text(firings.lateness()));
  }

  /** The counts that should all be zero. */
  public static String broken(Firings firings) {
    return format(
        "%,d lost, %,d doubled, %,d early, %,d fired after a cancel",
        firings.lost(), firings.doubled(), firings.early(), firings.firedAfterCancel());
  }

  public static JsonObject json(Workload workload, Result result) {
    JsonObject json = new JsonObject();
    json.addProperty("workload", workload.label());
    json.addProperty("queue", result.queue());
    json.addProperty("tasks", result.tasks());
    json.addProperty("seconds", result.seconds());
    json.addProperty("perSecond", result.perSecond());
    if (result.callLatency() != null) {
      json.add("latencyMicros", GSON.toJsonTree(result.callLatency()));
    }
    if (result.firings() != null) {
      json.asMap().putAll(json(result.firings()).asMap());
    }
    return json;
  }

  public static JsonObject json(Firings firings) {
    JsonObject json = GSON.toJsonTree(firings).getAsJsonObject();
    json.add("latenessMicros", json.remove("lateness"));
    return json;
  }

  public static String text(Percentiles micros) {
    if (micros.samples() == 0) {
      return "not measured";
    }
    return format(
        "p50 %.2f ms, p99 %.2f ms, p99.9 %.2f ms, max %.2f ms",
        micros.p50() / 1e3, micros.p99() / 1e3, micros.p999() / 1e3, micros.max() / 1e3);
  }

  @FormatMethod
  public static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
