package io.tickwell.server.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteStreams;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ServerSocketFactory;

/** A receiver on 127.0.0.1 that answers with raw bytes, so that it can misbehave. */
final class ScriptedEndpoint implements AutoCloseable {
  interface Script {
    void answer(Request request) throws IOException, InterruptedException;
  }

  /**
   * @param turn counts the requests on one connection, from 1
   */
  record Request(
      String line, Map<String, List<String>> headers, String body, int turn, Socket socket) {
    void write(String text) throws IOException {
      socket.getOutputStream().write(text.getBytes(UTF_8));
    }

    void reply(int status, String headers) throws IOException {
      write("HTTP/1.1 %d hidden\r\n%sContent-Length: 6\r\n\r\nhidden".formatted(status, headers));
    }
  }

  final List<Request> requests = new CopyOnWriteArrayList<>();
  final List<Socket> accepted = new CopyOnWriteArrayList<>();
  final AtomicInteger open = new AtomicInteger();
  private final ServerSocket listener;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  ScriptedEndpoint(ServerSocketFactory sockets, Script script) throws IOException {
    listener = sockets.createServerSocket(0, 256, InetAddress.getByName("127.0.0.1"));
    threads.submit(
        () -> {
          while (true) {
            Socket socket = listener.accept();
            accepted.add(socket);
            open.incrementAndGet();
            threads.submit(() -> serve(socket, script));
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
    for (Socket socket : accepted) {
      socket.close();
    }
  }

  /** Ends with an exception when either side closes the connection. */
  private Void serve(Socket socket, Script script) throws IOException, InterruptedException {
    try (socket) {
      InputStream in = new BufferedInputStream(socket.getInputStream());
      for (int turn = 1; ; turn++) {
        String first = line(in);
        Map<String, List<String>> headers = new LinkedHashMap<>();
        for (String line = line(in); !line.isEmpty(); line = line(in)) {
          String[] parts = line.split(": ", 2);
          headers.put(parts[0].toLowerCase(Locale.ROOT), List.of(parts[1]));
        }
        byte[] body = new byte[Integer.parseInt(headers.get("content-length").get(0))];
        ByteStreams.readFully(in, body);
        Request request = new Request(first, headers, new String(body, UTF_8), turn, socket);
        requests.add(request);
        script.answer(request);
      }
    } finally {
      open.decrementAndGet();
    }
  }

  private static String line(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException();
      }
      line.append((char) next);
    }
    return line.toString().strip();
  }
}
