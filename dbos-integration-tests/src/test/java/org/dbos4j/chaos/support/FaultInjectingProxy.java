package org.dbos4j.chaos.support;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/// A loopback proxy between a process and Postgres that parses the wire protocol and injects
/// network faults.
public final class FaultInjectingProxy implements AutoCloseable {
  final Set<ProxyConnection> connections = ConcurrentHashMap.newKeySet();
  final AtomicInteger lostReplyCount = new AtomicInteger();
  final UnaryOperator<String> rewrite;
  volatile Predicate<List<String>> dropsCommitReply = _ -> false;

  private final ServerSocket server = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
  private final int targetPort;

  public FaultInjectingProxy(PostgresCluster cluster) throws IOException {
    this(cluster, UnaryOperator.identity());
  }

  /// Passes the text of every statement through `rewrite`.
  public FaultInjectingProxy(PostgresCluster cluster, UnaryOperator<String> rewrite)
      throws IOException {
    this.rewrite = rewrite;
    targetPort = cluster.port();
    startDaemonThread(this::acceptConnections);
  }

  public String url() {
    return PostgresCluster.buildUrl(server.getLocalPort());
  }

  /// Closes every connection.
  public void closeConnections() {
    connections.forEach(ProxyConnection::close);
  }

  /// Closes a connection instead of forwarding its reply to `COMMIT`, if the transaction's
  /// statements match `predicate`. Every second time it first sends a `FATAL` error, as some
  /// poolers do.
  public void dropCommitReplies(Predicate<List<String>> predicate) {
    dropsCommitReply = predicate;
  }

  public int getLostReplyCount() {
    return lostReplyCount.get();
  }

  /// Delays all traffic on the open connections. Sent data arrives late, even if its sender has
  /// disconnected.
  public void stall(Duration duration) {
    connections.forEach(connection -> connection.stall(duration));
  }

  /// Returns the connections on which `LISTEN` has been sent.
  public List<ProxyConnection> getListenConnections() {
    return connections.stream().filter(ProxyConnection::isListening).toList();
  }

  private void acceptConnections() {
    while (!server.isClosed()) {
      try {
        connect(server.accept());
      } catch (IOException _) {
        // Either the proxy is closed, or Postgres is down and the client's socket has been closed.
      }
    }
  }

  private void connect(Socket client) throws IOException {
    try {
      new ProxyConnection(this, client, new Socket(InetAddress.getLoopbackAddress(), targetPort))
          .start();
    } catch (IOException e) {
      client.close();
      throw e;
    }
    if (server.isClosed()) {
      closeConnections();
    }
  }

  /// A platform thread, so that workflows that occupy every carrier thread cannot stall the proxy.
  static void startDaemonThread(Runnable body) {
    Thread.ofPlatform().name("proxy").daemon().start(body);
  }

  @Override
  public void close() throws IOException {
    server.close();
    closeConnections();
  }
}
