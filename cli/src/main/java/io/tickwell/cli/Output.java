package io.tickwell.cli;

import com.google.gson.JsonObject;
import com.google.protobuf.Message;
import io.tickwell.cli.text.Escapes;
import io.tickwell.server.http.ApiJson;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Where a command's results go, as text or as JSON. Every line is escaped and flushed. */
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class Output {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(names = "--json", description = "Print JSON, one object a line.")
  private boolean json;

  boolean isJson() {
    return json;
  }

  void print(Message answer, String text) throws IOException {
    print(answer, List.of(text));
  }

  void print(Message answer, List<String> text) throws IOException {
    write(json ? List.of(ApiJson.print(answer)) : text);
  }

  void print(JsonObject figures, List<String> text) throws IOException {
    write(json ? List.of(figures.toString()) : text);
  }

  /** Progress goes to standard error, so that standard output holds only results. */
  void progress(String line) {
    command.commandLine().getErr().println(Escapes.line(line));
  }

  /** Reports a failure that does not end the command. */
  void complain(String message) {
    Failures.print(command.commandLine(), message);
  }

  private void write(List<String> lines) throws IOException {
    PrintWriter out = command.commandLine().getOut();
    lines.forEach(line -> out.println(Escapes.line(line)));
    if (out.checkError()) {
      throw new IOException("cannot write to standard output");
    }
  }
}
