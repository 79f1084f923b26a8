package io.tickwell.deploy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** A program that publishes ports. Each argument is LISTEN_IP:PORT:TARGET_HOST:PORT. */
final class PortForwarder {
  private PortForwarder() {}

  public static void main(String[] rules) throws IOException {
    for (String rule : rules) {
      String[] parts = rule.split(":");
      ServerSocket listener =
          new ServerSocket(Integer.parseInt(parts[1]), 0, InetAddress.getByName(parts[0]));
      InetSocketAddress target =
          InetSocketAddress.createUnresolved(parts[2], Integer.parseInt(parts[3]));
      new Thread(() -> serve(listener, target)).start();
    }
    System.out.println("ready");
  }

  private static void serve(ServerSocket listener, InetSocketAddress target) {
    try {
      while (true) {
        Socket client = listener.accept();
        new Thread(() -> relay(client, target)).start();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void relay(Socket client, InetSocketAddress target) {
    try (client;
        Socket server = new Socket()) {
      server.connect(new InetSocketAddress(target.getHostString(), target.getPort()));
      new Thread(() -> copy(client, server)).start();
      copy(server, client);
    } catch (IOException e) {
      System.err.println(target + ": " + e);
    }
  }

  private static void copy(Socket from, Socket to) {
    try {
      to.setTcpNoDelay(true);
      from.getInputStream().transferTo(to.getOutputStream());
      to.shutdownOutput();
    } catch (IOException e) {
      System.err.println(from + ": " + e);
    }
  }
}
