package io.tickwell.cli.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.tickwell.protocol.Times;
import io.tickwell.v1.Cron;
import io.tickwell.v1.Firing;
import io.tickwell.v1.GetClusterResponse;
import io.tickwell.v1.GetQueueResponse;
import io.tickwell.v1.Task;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class AnswersTest {
  private static final Instant NOW = Instant.parse("2030-01-10T11:00:00Z");

  @Test
  void aTaskShowsWhatItHasWithUsersTextQuoted() {
    Task task =
        Task.newBuilder()
            .setQueue("q")
            .setId("a b")
            .setState(Task.State.SCHEDULED)
            .setGeneration(7)
            .setDueTime(Times.timestamp(NOW.plusSeconds(60)))
            .setAttempts(1)
            .setLastError("no\nluck")
            .putHeaders("k", "v")
            .setText("hi")
            .build();

    assertThat(TaskAnswers.task(task, GetQueueResponse.getDefaultInstance(), NOW))
        .containsExactly(
            "queue       q",
            "id          \"a b\"",
            "state       SCHEDULED",
            "waits for   its due time",
            "generation  7",
            "due         2030-01-10T11:01:00Z (in 1m)",
            "attempts    1",
            "last error  \"no\\nluck\"",
            "header      k=v",
            "text        \"hi\"");
  }

  @Test
  void aTableIsPrintedInPartsWithOneLineForEachTask() {
    Task.Builder task =
        Task.newBuilder()
            .setState(Task.State.FIRING)
            .setDueTime(Times.timestamp(NOW.plusSeconds(1)));
    Columns table = TaskAnswers.table();

    task.setId("a\nb").setInterval(Times.toProto(Duration.ofSeconds(3661)));
    TaskAnswers.addRow(table, task.build(), NOW);
    assertThat(table.drain())
        .containsExactly(
            "ID      STATE   DUE                           ATTEMPTS  NOTES",
            "\"a\\nb\"  FIRING  2030-01-10T11:00:01Z (in 1s)  0         every 1h1m1s");

    task.setId("c").setCron(Cron.newBuilder().setExpression("@daily")).setLastError("x".repeat(81));
    TaskAnswers.addRow(table, task.build(), NOW);
    assertThat(table.drain())
        .containsExactly(
            "c       FIRING  2030-01-10T11:00:01Z (in 1s)  0         cron \"@daily\" in UTC;"
                + " last error \"%s\"...".formatted("x".repeat(80)));
  }

  @Test
  void aFiringIsOneLineThatStartsWithItsId() {
    Firing.Builder firing =
        Firing.newBuilder()
            .setId("a")
            .setDueTime(Times.timestamp(NOW))
            .setAttempt(2)
            .setRedelivered(true);
    String start = "a due=2030-01-10T11:00:00Z attempt=2 redelivered";

    assertThat(TaskAnswers.firing(firing.build())).isEqualTo(start);
    assertThat(TaskAnswers.firing(firing.setText("x\ny").build()))
        .isEqualTo(start + " text=\"x\\ny\"");
    assertThat(TaskAnswers.firing(firing.setData(ByteString.fromHex("ff00")).build()))
        .isEqualTo(start + " data=(2 bytes)");
  }

  @Test
  void aClusterShowsWhatIsDownOrHasNoLeader() {
    GetClusterResponse.Builder cluster = GetClusterResponse.newBuilder().setNodeId("n1");
    cluster
        .addNodesBuilder()
        .setId("n1")
        .setAddress("a:7700")
        .setUp(true)
        .setVersion("1.0")
        .getClockOffsetBuilder()
        .setSeconds(-61);
    cluster.addNodesBuilder().setId("n2").setAddress("b:7700");
    cluster.addShardsBuilder().addReplicas("n1").addReplicas("n2");

    assertThat(Answers.cluster(cluster.build()))
        .containsExactly(
            "Cluster not formed yet, as n1 sees it",
            "",
            "NODE  ADDRESS  STATE  VERSION  CLOCK",
            "n1    a:7700   up     1.0      1m1s behind",
            "n2    b:7700   down   -        -",
            "",
            "SHARD  LEADER  TERM  REPLICAS",
            "0      -       0     n1,n2");
  }
}
