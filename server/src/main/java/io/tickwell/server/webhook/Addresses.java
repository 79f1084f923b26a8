package io.tickwell.server.webhook;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Finds the addresses of a host that the allow list admits. Connections go to these very addresses,
 * so a name cannot change between the check and its use.
 */
final class Addresses implements AutoCloseable {
  interface Resolver {
    InetAddress[] resolve(String name) throws UnknownHostException;
  }

  /** Why a host has no address to connect to. The message follows the words "webhook.url". */
  static final class Refusal extends Exception {
    private static final long serialVersionUID = 1;

    Refusal(String message) {
      super(message, null, false, false);
    }
  }

  private static final int MOST_LOOKUPS = 256;

  private final AllowList allowed;
  private final Resolver resolver;
  private final Map<String, CompletableFuture<List<InetAddress>>> lookups =
      new ConcurrentHashMap<>();

  /** A look-up blocks, so each name has a thread to itself and a slow one delays no other. */
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0,
          MOST_LOOKUPS,
          10,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          new ThreadFactoryBuilder().setNameFormat("webhook-dns-%d").setDaemon(true).build());

  Addresses(AllowList allowed, Resolver resolver) {
    this.allowed = allowed;
    this.resolver = resolver;
  }

  /** At least one address, or else a {@link Refusal}. */
  CompletableFuture<List<InetAddress>> of(Authority target) {
    if (!allowed.coversPort(target.port())) {
      return failedFuture(notAllowed(target));
    }
    InetAddress literal = target.literal();
    if (literal != null) {
      return allowed.admits(target, literal)
          ? completedFuture(List.of(literal))
          : byNamedRules(target, literal);
    }
    return lookUp(target.host())
        .thenCompose(
            found -> {
              List<InetAddress> admitted =
                  found.stream().filter(address -> allowed.admits(target, address)).toList();
              if (admitted.isEmpty()) {
                return failedFuture(found.isEmpty() ? unresolved(target) : notAllowed(target));
              }
              return completedFuture(admitted);
            });
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  /** A rule's name also admits a URL that spells out one of its addresses. */
  private CompletableFuture<List<InetAddress>> byNamedRules(Authority target, InetAddress literal) {
    CompletableFuture<List<InetAddress>> result = new CompletableFuture<>();
    CompletableFuture<?>[] tries =
        allowed.names(target.port()).stream()
            .filter(rule -> allowed.admits(rule, literal))
            .map(
                rule ->
                    lookUp(rule.host())
                        .thenAccept(
                            found -> {
                              if (found.contains(literal)) {
                                result.complete(List.of(literal));
                              }
                            }))
            .toArray(CompletableFuture<?>[]::new);
    CompletableFuture.allOf(tries).thenRun(() -> result.completeExceptionally(notAllowed(target)));
    return result;
  }

  /** Empty if the name does not resolve. Those who ask for one name at once share the look-up. */
  private CompletableFuture<List<InetAddress>> lookUp(String name) {
    CompletableFuture<List<InetAddress>> lookup;
    try {
      lookup =
          lookups.computeIfAbsent(
              name, unused -> CompletableFuture.supplyAsync(() -> resolve(name), threads));
    } catch (RejectedExecutionException e) {
      return completedFuture(List.of());
    }
    return lookup.whenComplete((found, error) -> lookups.remove(name, lookup));
  }

  private List<InetAddress> resolve(String name) {
    try {
      List<InetAddress> found = new ArrayList<>();
      for (InetAddress address : resolver.resolve(name)) {
        // An AAAA record may hold a mapped IPv4 address, which is where a connection would go.
        InetAddress plain = InetAddress.getByAddress(address.getAddress());
        found.add(plain instanceof Inet4Address ? plain : address);
      }
      return found;
    } catch (UnknownHostException e) {
      return List.of();
    }
  }

  private Refusal notAllowed(Authority target) {
    if (allowed.isEmpty()) {
      return new Refusal(
          "is not allowed, as webhooks are off; start every node with --webhook-allow " + target);
    }
    return new Refusal(
        ("is not allowed; start every node with --webhook-allow %s, or with a CIDR block that"
                + " holds its address")
            .formatted(target));
  }

  private static Refusal unresolved(Authority target) {
    return new Refusal(
        "names %s, which does not resolve to an address for --webhook-allow to admit"
            .formatted(target.host()));
  }
}
