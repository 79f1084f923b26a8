package io.tickwell.deploy;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import io.tickwell.it.process.Checkout;
import io.tickwell.it.process.Command;
import io.tickwell.it.process.Needs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The compose file, as Compose itself reads it. */
record Compose(Map<String, Service> services, Map<String, JsonObject> volumes) {
  record Service(
      Build build,
      List<String> entrypoint,
      String user,
      List<String> command,
      Map<String, String> environment,
      HealthCheck healthcheck,
      List<Port> ports,
      List<Volume> volumes,
      String restart,
      List<String> capDrop,
      List<String> securityOpt) {}

  record Build(String context, String dockerfile) {
    Image image() throws IOException {
      return new Image(Path.of(context, dockerfile));
    }
  }

  record HealthCheck(List<String> test) {
    /** The words after CMD. */
    List<String> command() {
      return test.subList(1, test.size());
    }
  }

  record Port(String hostIp, int published, int target) {}

  record Volume(String type, String source, String target) {}

  static Compose read() {
    Path file = Checkout.root().resolve("deploy/docker-compose.yml");
    String json =
        Command.of(Needs.program("docker-compose"), "--file", file.toString())
            .and("config", "--format", "json")
            .output();
    return new GsonBuilder()
        .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
        .create()
        .fromJson(json, Compose.class);
  }
}
