package org.dbos4j.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.regex.Pattern;

/// An HTTP client for one console. It uses a raw socket, because the JDK's clients restrict the
/// Host and Origin headers.
final class ConsoleClient {
  record Response(int status, String text) {
    String getHeader(String name) {
      var matcher = Pattern.compile("(?im)^" + name + ": (.*)$").matcher(text);
      return matcher.find() ? matcher.group(1) : "";
    }
  }

  final URI link;
  final String host;
  final String origin;
  final String cookie;

  ConsoleClient(Console console) throws IOException {
    link = console.link();
    host = "Host: " + link.getAuthority();
    origin = "Origin: http://" + link.getAuthority();
    String setCookie = sendRequest("GET /?" + link.getQuery(), "", host).getHeader("Set-Cookie");
    cookie = "Cookie: other=1; " + setCookie.substring(0, setCookie.indexOf(';'));
  }

  Response get(String url) throws IOException {
    return sendRequest("GET " + url, "", host, cookie);
  }

  String getPage(String url) throws IOException {
    Response response = get(url);
    assertThat(response.status()).as(response.text()).isEqualTo(200);
    return response.text();
  }

  Response post(String url, String form) throws IOException {
    return sendRequest("POST " + url, form, host, cookie, origin);
  }

  /// Submits a form, and returns the page that it redirects to.
  String submitForm(String url, String form) throws IOException {
    Response response = post(url, form);
    assertThat(response.status()).as(response.text()).isEqualTo(303);
    return getPage(response.getHeader("Location"));
  }

  Response sendRequest(String requestLine, String body, String... headers) throws IOException {
    try (Socket socket = new Socket(link.getHost(), link.getPort())) {
      String head = requestLine + " HTTP/1.1\r\n" + String.join("\r\n", headers);
      String tail = "\r\nConnection: close\r\nContent-Length: " + body.length() + "\r\n\r\n" + body;
      socket.getOutputStream().write((head + tail).getBytes(UTF_8));
      String text = new String(socket.getInputStream().readAllBytes(), UTF_8);
      return new Response(Integer.parseInt(text.substring(9, 12)), text);
    }
  }
}
