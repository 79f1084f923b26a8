package io.tickwell.it.recipes;

import static io.tickwell.it.process.Patience.await;
import static java.time.temporal.ChronoUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.tickwell.client.ClientOptions;
import io.tickwell.client.Due;
import io.tickwell.client.TaskInfo;
import io.tickwell.client.TaskQueue;
import io.tickwell.client.TaskState;
import io.tickwell.client.Tickwell;
import io.tickwell.it.fixture.TestCluster;
import io.tickwell.it.process.Patience;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToIntBiFunction;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The recipes keep their real delays, so each test brings their tasks forward. */
class JavaRecipesIT {
  private static final Due NOW = Due.in(Duration.ZERO);

  @AutoClose private static URLClassLoader page;

  @AutoClose
  private final Tickwell tickwell =
      Tickwell.connect(
          TestCluster.shared().addresses(), ClientOptions.defaults().withDeadline(Patience.LIMIT));

  private final List<String> heard = new CopyOnWriteArrayList<>();
  private final Consumer<String> hear = heard::add;

  @BeforeAll
  static void compile(@TempDir Path directory) throws IOException {
    page = Recipe.compileAll(directory);
  }

  @Test
  void onlyAnUnpaidOrderTimesOut() {
    Recipe orders = Recipe.create(page, "OrderTimeouts", tickwell, hear);
    TaskQueue queue = tickwell.queue("order-timeouts");
    List.of("paid", "unpaid", "unpaid").forEach(order -> orders.call("placed", order));
    Instant first = task(queue, "unpaid").dueTime();
    orders.call("giveMoreTime", "unpaid");
    assertThat(task(queue, "unpaid").dueTime()).isAfter(first.plus(Duration.ofHours(1)));

    assertThat(orders.call("paid", "paid")).isEqualTo(true);
    fire(queue, "unpaid", task -> task.state() == TaskState.DONE);

    assertThat(orders.call("paid", "unpaid")).isEqualTo(false);
    assertThat(heard).containsExactly("unpaid");
  }

  @Test
  void aHeartbeatPostponesTheReportAndArmsItAgain() {
    Recipe heartbeats = Recipe.create(page, "Heartbeats", tickwell, hear);
    TaskQueue queue = tickwell.queue("device-silence");
    heartbeats.call("heardFrom", "d1");
    TaskInfo nearlySilent = queue.reschedule("d1", Due.in(Duration.ofSeconds(80)));

    heartbeats.call("heardFrom", "d1");
    assertThat(task(queue, "d1").dueTime()).isAfter(nearlySilent.dueTime());
    fire(queue, "d1", task -> task.state() == TaskState.DONE);
    heartbeats.call("heardFrom", "d1");

    assertThat(heard).containsExactly("d1");
    assertThat(queue.cancel("d1").cancelled()).isTrue();
  }

  @Test
  void aSettlementKeepsItsKeyThroughEveryKindOfAnswer() {
    List<Integer> statuses = List.of(503, 429, 402, 200);
    ToIntBiFunction<String, String> bank =
        (key, instruction) -> {
          heard.add(instruction + " " + key);
          return statuses.get(heard.size() - 1);
        };
    Recipe settlements = Recipe.create(page, "Settlements", tickwell, bank);
    TaskQueue queue = tickwell.queue("settlements");
    settlements.call("sold", "s1", "pay");

    TaskInfo busy = fire(queue, "s1", task -> task.lastError().equals("the bank is busy"));
    assertThat(busy.retryTime().orElseThrow()).isAfter(busy.createTime().plusSeconds(299));
    TaskInfo refused = fire(queue, "s1", task -> task.state() == TaskState.DEAD);
    assertThat(refused.lastError()).isEqualTo("the bank refused with 402");
    queue.retry("s1");
    await("the settlement").until(() -> task(queue, "s1").state() == TaskState.DONE);
    settlements.call("sold", "s1", "pay");

    assertThat(task(queue, "s1").state()).isEqualTo(TaskState.DONE);
    assertThat(heard).hasSize(4).containsOnly(heard.get(0)).allMatch(s -> s.startsWith("pay "));
  }

  @Test
  void aReminderComesAtItsLocalTimeDayAfterDay() {
    Recipe reminders = Recipe.create(page, "Reminders", tickwell, hear);
    TaskQueue queue = tickwell.queue("reminders");
    ZonedDateTime due =
        ZonedDateTime.now(ZoneId.of("Asia/Kathmandu")).plusHours(12).truncatedTo(MINUTES);
    reminders.call("set", "ada", due.toLocalTime(), due.getZone());
    assertThat(task(queue, "ada").dueTime()).isEqualTo(due.toInstant());

    TaskInfo next =
        fire(queue, "ada", task -> task.dueTime().isAfter(due.minusHours(1).toInstant()));
    reminders.call("stop", "ada");

    assertThat(next.dueTime().atZone(due.getZone()).toLocalTime()).isEqualTo(due.toLocalTime());
    assertThat(heard).containsExactly("ada");
    assertThat(task(queue, "ada").state()).isEqualTo(TaskState.CANCELLED);
  }

  private static TaskInfo fire(TaskQueue queue, String id, Predicate<TaskInfo> handled) {
    queue.reschedule(id, NOW);
    return await(id + " to be handled").until(() -> task(queue, id), handled);
  }

  private static TaskInfo task(TaskQueue queue, String id) {
    return queue.get(id).orElseThrow();
  }
}
