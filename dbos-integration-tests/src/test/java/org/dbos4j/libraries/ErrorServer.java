package org.dbos4j.libraries;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.atomic.AtomicInteger;

/// A loopback HTTP server. It answers `/STATUS` with that status and a fixed body, and never
/// answers `/unresponsive`.
final class ErrorServer implements AutoCloseable {
  static final InetAddress ADDRESS = InetAddress.ofLiteral("127.0.0.1");

  private static final String SESSION_COOKIE = "session=" + ExceptionAssertions.CREDENTIAL;

  private static final InetSocketAddress LOOPBACK = new InetSocketAddress(ADDRESS, 0);

  private final HttpServer server = HttpServer.create(LOOPBACK, 0);
  private final Socket refusingSocket = new Socket();
  private final AtomicInteger requestCount = new AtomicInteger();
  private final byte[] body;

  ErrorServer(String body) throws IOException {
    this.body = body.getBytes(UTF_8);
    refusingSocket.bind(LOOPBACK);
    server.createContext("/", this::sendError);
    server.createContext("/unresponsive", _ -> {});
    server.start();
  }

  URI getUri(String path) {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + path);
  }

  /// Returns the URI of a port that this object has bound but does not listen on.
  URI getRefusingUri() {
    return URI.create("http://127.0.0.1:" + refusingSocket.getLocalPort() + "/");
  }

  int getRequestCount() {
    return requestCount.get();
  }

  @Override
  public void close() throws IOException {
    server.stop(0);
    refusingSocket.close();
  }

  private void sendError(HttpExchange exchange) throws IOException {
    try (exchange) {
      requestCount.incrementAndGet();
      exchange.getRequestBody().readAllBytes();
      exchange.getResponseHeaders().add("Content-Type", "application/json;charset=UTF-8");
      exchange.getResponseHeaders().add("Retry-After", "7");
      exchange.getResponseHeaders().add("Set-Cookie", SESSION_COOKIE);
      exchange.getResponseHeaders().add("x-amzn-RequestId", "request-1");
      int status = Integer.parseInt(exchange.getRequestURI().getPath().substring(1, 4));
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
