package org.dbos4j.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;

import module java.base;

import com.sun.net.httpserver.HttpExchange;

/// A text response with restrictive security headers.
final class Response {
  private static final String CONTENT_SECURITY_POLICY =
      "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";
  private static final Map<String, String> SECURITY_HEADERS =
      Map.ofEntries(
          entry("Content-Security-Policy", CONTENT_SECURITY_POLICY),
          entry("X-Content-Type-Options", "nosniff"),
          // With no-referrer, browsers would submit the console's forms with "Origin: null".
          entry("Referrer-Policy", "same-origin"),
          entry("Cache-Control", "no-store"));

  private final int status;
  private final String body;
  private final Map<String, String> headers = new HashMap<>(SECURITY_HEADERS);

  Response(int status, String contentType, String body) {
    this.status = status;
    this.body = body;
    headers.put("Content-Type", contentType + "; charset=utf-8");
  }

  static Response ofText(int status, String line) {
    return new Response(status, "text/plain", line + "\n");
  }

  static Response redirectTo(String url) {
    return ofText(303, "See " + url).withHeader("Location", url);
  }

  Response withHeader(String header, String value) {
    headers.put(header, value);
    return this;
  }

  void send(HttpExchange exchange) throws IOException {
    headers.forEach(exchange.getResponseHeaders()::set);
    // The server writes headers and body separately, so a reused connection incurs a delayed ACK.
    exchange.getResponseHeaders().set("Connection", "close");
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(status, -1);
      return;
    }
    byte[] bytes = body.getBytes(UTF_8);
    exchange.sendResponseHeaders(status, bytes.length);
    exchange.getResponseBody().write(bytes);
  }
}
