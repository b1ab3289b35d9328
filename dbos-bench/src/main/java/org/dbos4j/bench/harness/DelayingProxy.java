package org.dbos4j.bench.harness;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import module java.base;

/// A loopback proxy for Postgres that delays traffic and counts client requests.
public final class DelayingProxy implements AutoCloseable {
  public static final String THREAD_NAME = "proxy";

  private final URI target;
  private final long oneWayNanos;
  private final ServerSocket listener;
  private final LongAdder requestCount = new LongAdder();
  private final LongAdder requestBytes = new LongAdder();

  public DelayingProxy(String jdbcUrl, Duration roundTrip) throws IOException {
    target = URI.create(jdbcUrl.substring("jdbc:".length()));
    oneWayNanos = roundTrip.toNanos() / 2;
    listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    newDaemonThread(this::accept).start();
  }

  public String url() {
    String query = target.getRawQuery() == null ? "" : "?" + target.getRawQuery();
    return "jdbc:postgresql://127.0.0.1:" + listener.getLocalPort() + target.getRawPath() + query;
  }

  /// The number of reads from clients. A small round trip counts once.
  public long getRequestCount() {
    return requestCount.sum();
  }

  public long getRequestBytes() {
    return requestBytes.sum();
  }

  private void accept() {
    try (listener) {
      while (true) {
        Socket client = listener.accept();
        Socket server =
            new Socket(target.getHost(), target.getPort() < 0 ? 5432 : target.getPort());
        newDaemonThread(() -> relay(client, server, this::countRequest)).start();
        newDaemonThread(() -> relay(server, client, _ -> {})).start();
      }
    } catch (IOException _) {
      // Thrown when the proxy is closed. After any other failure, clients report a refused
      // connection.
    }
  }

  private void countRequest(int bytes) {
    requestCount.increment();
    requestBytes.add(bytes);
  }

  /// Reading continues while earlier bytes are in flight, as on a real network.
  private void relay(Socket source, Socket destination, IntConsumer onRead) {
    ScheduledExecutorService scheduler =
        Executors.newScheduledThreadPool(1, DelayingProxy::newDaemonThread);
    byte[] buffer = new byte[65536];
    try {
      destination.setTcpNoDelay(true);
      for (int length; (length = source.getInputStream().read(buffer)) >= 0; ) {
        byte[] bytes = Arrays.copyOf(buffer, length);
        onRead.accept(length);
        schedule(scheduler, () -> destination.getOutputStream().write(bytes));
      }
    } catch (IOException _) {
      // The other direction has closed the socket.
    }
    schedule(scheduler, destination::close);
    scheduler.shutdown();
  }

  private void schedule(ScheduledExecutorService scheduler, Stopwatch.Operation operation) {
    Callable<Boolean> task =
        () -> {
          operation.run();
          return true;
        };
    var _ = scheduler.schedule(task, oneWayNanos, NANOSECONDS);
  }

  private static Thread newDaemonThread(Runnable operation) {
    return Thread.ofPlatform().name(THREAD_NAME).daemon().unstarted(operation);
  }

  /// Stops accepting connections. Open connections end when their clients close them.
  @Override
  public void close() throws IOException {
    listener.close();
  }
}
