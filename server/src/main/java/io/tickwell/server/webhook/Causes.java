package io.tickwell.server.webhook;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import javax.net.ssl.SSLException;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.MessageConstraintException;

/** Words for a task's {@code last_error}. Most exceptions' own messages may quote the response. */
final class Causes {
  private Causes() {}

  static String ofStatus(int status) {
    return "webhook answered HTTP "
        + status
        + (status / 100 == 3 ? "; redirects are not followed" : "");
  }

  static String ofTimeout(long millis, boolean sent) {
    return "webhook timed out after %d ms, %s"
        .formatted(millis, sent ? "with no answer" : "while connecting");
  }

  static String ofLookup(Throwable error) {
    return Throwables.getRootCause(error) instanceof Addresses.Refusal refusal
        ? "webhook.url " + refusal.getMessage()
        : ofExchange(error);
  }

  static String ofConnect(Authority target, Throwable error) {
    String cause;
    if (error instanceof InterruptedIOException) {
      cause = "timed out";
    } else if (error instanceof ConnectException) {
      cause = "connection refused";
    } else if (error instanceof NoRouteToHostException) {
      cause = "no route to host";
    } else {
      cause = rootMessage(error);
    }
    return "webhook could not connect to %s: %s".formatted(target, cause);
  }

  static String ofExchange(Throwable error) {
    if (error instanceof SSLException) {
      return "webhook failed in TLS: " + rootMessage(error);
    } else if (error instanceof MessageConstraintException) {
      return "webhook answered with too many or too long headers";
    } else if (error instanceof HttpException) {
      return "webhook's answer is not valid HTTP";
    } else if (error instanceof InterruptedIOException) {
      return "webhook timed out while connecting";
    } else if (error instanceof IOException) {
      return "webhook closed the connection without an answer";
    }
    return "webhook failed: " + Throwables.getRootCause(error).getClass().getSimpleName();
  }

  private static String rootMessage(Throwable error) {
    return Ascii.truncate(String.valueOf(Throwables.getRootCause(error).getMessage()), 200, "...");
  }
}
