package io.tickwell.harness.adapter;

import static io.tickwell.bench.cluster.PortBlock.HOST;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.net.InetAddresses;
import io.tickwell.bench.driver.Timer;
import io.tickwell.bench.driver.TimerQueue;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.List;

/**
 * beanstalkd delayed jobs. The server chooses the ids, and delays are whole seconds, rounded up
 * here.
 */
public final class BeanstalkdQueue implements TimerQueue {
  private static final int WORKERS = 8;

  @SuppressWarnings("ThreadLocalUsage") // A process has one queue.
  private final ThreadLocal<Wire> wire = ThreadLocal.withInitial(Wire::new);

  @Override
  public String name() {
    return "default";
  }

  @Override
  public int delayStepMillis() {
    return 1_000;
  }

  @Override
  public void addAll(List<Timer> timers) throws IOException {
    for (Timer timer : timers) {
      put(timer);
    }
    for (int i = 0; i < timers.size(); i++) {
      wire.get().expect("INSERTED");
    }
  }

  @Override
  public Subscription consume(Handler handler) {
    for (int i = 0; i < WORKERS; i++) {
      Background.start(
          () -> {
            Wire worker = wire.get();
            worker.line("reserve");
            while (true) {
              String[] job = worker.expect("RESERVED");
              handler.fired(worker.body(Integer.parseInt(job[2])));
              worker.line("delete " + job[1]);
              worker.line("reserve");
              worker.expect("DELETED");
              handler.acked(1);
            }
          });
    }
    return Subscription.UNTIL_EXIT;
  }

  private void put(Timer timer) throws IOException {
    long delaySeconds = Math.max(0, (timer.dueMillis() - System.currentTimeMillis() + 999) / 1_000);
    wire.get().line("put 0 " + delaySeconds + " 60 " + timer.payload().length);
    wire.get().out.write(timer.payload());
    wire.get().line("");
  }

  private static final class Wire {
    private final InputStream in;
    private final OutputStream out;

    Wire() {
      try {
        var socket = new Socket(InetAddresses.forString(HOST), 11301);
        socket.setTcpNoDelay(true);
        in = new BufferedInputStream(socket.getInputStream());
        out = new BufferedOutputStream(socket.getOutputStream());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    void line(String text) throws IOException {
      out.write((text + "\r\n").getBytes(US_ASCII));
    }

    String[] expect(String status) throws IOException {
      out.flush();
      var line = new StringBuilder();
      for (int c = in.read(); c != '\n'; c = in.read()) {
        if (c < 0) {
          throw new EOFException("beanstalkd closed the connection");
        }
        line.append((char) c);
      }
      String[] words = line.toString().trim().split(" ", -1);
      if (!words[0].equals(status)) {
        throw new IOException("expected " + status + ", got " + line);
      }
      return words;
    }

    byte[] body(int length) throws IOException {
      byte[] body = in.readNBytes(length);
      in.skipNBytes(2);
      return body;
    }
  }
}
