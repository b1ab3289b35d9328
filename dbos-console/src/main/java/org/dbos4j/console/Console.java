package org.dbos4j.console;

import module java.base;

import com.sun.net.httpserver.HttpServer;
import org.dbos4j.DBOSAccess;
import org.dbos4j.DBOSException;

/// The web console. It listens on 127.0.0.1 only, and serves only clients that have opened its
/// [#link]. It shows what the given application or client can see, and keeps the JVM alive until it
/// is closed.
public final class Console implements AutoCloseable {
  private static final String ADDRESS = "127.0.0.1";

  /// Small, because each request uses a connection from the application's pool.
  private static final int THREAD_COUNT = 3;

  private final ExecutorService executor =
      Executors.newFixedThreadPool(THREAD_COUNT, task -> new Thread(task, "dbos-console"));
  private final HttpServer server;
  private final URI link;

  private Console(DBOSAccess dbos, int port, boolean readOnly) {
    Templates templates = new Templates(readOnly);
    server = bindServer(port);
    int boundPort = server.getAddress().getPort();
    AuthFilter authFilter = new AuthFilter(boundPort, readOnly);
    link = URI.create("http://" + ADDRESS + ":" + boundPort + "/?token=" + authFilter.getToken());
    Router router = new Router(dbos, authFilter, templates, executor);
    server.createContext("/", router);
    server.setExecutor(executor);
    server.start();
    executor.execute(router::warmUp);
  }

  /// Starts a console that can change workflows, queues, schedules and versions.
  ///
  /// @param port the port, or 0 for an ephemeral port
  /// @throws DBOSException if `port` cannot be bound
  public static Console start(DBOSAccess dbos, int port) {
    return new Console(dbos, port, false);
  }

  /// Like [#start], but the console rejects every change.
  public static Console startReadOnly(DBOSAccess dbos, int port) {
    return new Console(dbos, port, true);
  }

  /// `http://127.0.0.1:PORT/?token=...`. Treat it as a password: it grants access until [#close].
  public URI link() {
    return link;
  }

  /// Stops the server, and leaves the application or client open.
  @Override
  public void close() {
    server.stop(0);
    executor.shutdown();
  }

  @SuppressWarnings("AddressSelection") // The link uses this address, never ::1.
  private static HttpServer bindServer(int port) {
    try {
      return HttpServer.create(new InetSocketAddress(ADDRESS, port), 0);
    } catch (IOException | IllegalArgumentException e) {
      throw new DBOSException(
          "The console cannot listen on port %s (%s). Use another port, or 0 for an ephemeral port."
              .formatted(port, e.getMessage()),
          e);
    }
  }
}
