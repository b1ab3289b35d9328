package org.dbos4j.examples.crawler;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/// Serves a tree of pages that all link to the root. One link returns 404, and one page returns 503
/// to its first request.
final class LoopbackSite implements AutoCloseable {
  private static final int PAGE_COUNT = 13;
  private static final int CHILDREN_PER_PAGE = 3;

  private final HttpServer server;
  private final List<String> requestedPaths = new CopyOnWriteArrayList<>();

  LoopbackSite() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::handleRequest);
    server.start();
  }

  URI getHomeUrl() {
    return URI.create("http://localhost:" + server.getAddress().getPort() + "/page/0");
  }

  int getRequestCount() {
    return requestedPaths.size();
  }

  private void handleRequest(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      boolean shouldFail = path.equals("/page/2") && !requestedPaths.contains(path);
      requestedPaths.add(path);
      if (shouldFail || !path.matches("/page/\\d{1,2}")) {
        exchange.sendResponseHeaders(shouldFail ? 503 : 404, -1);
        return;
      }
      byte[] body = renderPage(Integer.parseInt(path.substring("/page/".length()))).getBytes(UTF_8);
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private static String renderPage(int page) {
    StringBuilder html =
        new StringBuilder("<a href=\"/page/0\">home</a> <a href=\"/gone\">old</a>");
    int firstChild = CHILDREN_PER_PAGE * page + 1;
    int endChild = Math.min(PAGE_COUNT, firstChild + CHILDREN_PER_PAGE);
    for (int child = firstChild; child < endChild; child++) {
      html.append(" <a href=\"/page/").append(child).append("\">more</a>");
    }
    return html.toString();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
