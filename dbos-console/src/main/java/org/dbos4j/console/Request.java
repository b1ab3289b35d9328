package org.dbos4j.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import module java.base;

import com.sun.net.httpserver.HttpExchange;
import org.jspecify.annotations.Nullable;

/// An HTTP request, with the fields of its query string and form body.
final class Request {
  private static final int MAX_FORM_BYTES = 16_384;

  private final HttpExchange exchange;
  private final Map<String, String> fields = new LinkedHashMap<>();

  Request(HttpExchange exchange) {
    this.exchange = exchange;
    parseFields(requireNonNullElse(exchange.getRequestURI().getRawQuery(), ""));
  }

  void readForm() throws IOException {
    byte[] body = exchange.getRequestBody().readNBytes(MAX_FORM_BYTES + 1);
    if (body.length > MAX_FORM_BYTES) {
      throw new HttpException(413, "The form body must be at most " + MAX_FORM_BYTES + " bytes.");
    }
    try {
      parseFields(new String(body, UTF_8));
    } catch (IllegalArgumentException _) {
      throw new HttpException(400, "The form is not URL-encoded.");
    }
  }

  String getMethod() {
    return exchange.getRequestMethod();
  }

  boolean isGetOrHead() {
    return getMethod().equals("GET") || getMethod().equals("HEAD");
  }

  /// Starts with exactly one slash, so a browser cannot interpret it as a URL of another host.
  String getPath() {
    return requireNonNullElse(exchange.getRequestURI().getRawPath(), "").replaceFirst("^/*", "/");
  }

  String getHeader(String name) {
    return requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "");
  }

  /// Returns the field exactly as sent, or an empty string if it is absent.
  String getField(String name) {
    return fields.getOrDefault(name, "");
  }

  /// Returns the field without surrounding whitespace, or null if it is blank.
  @Nullable String getTrimmedField(String name) {
    return getField(name).isBlank() ? null : getField(name).strip();
  }

  @Nullable Integer getIntField(String name) {
    String value = getTrimmedField(name);
    if (value != null && !value.matches("\\d{1,9}")) {
      throw new HttpException(
          400, name + " must be an integer from 0 to 999999999, but was '" + value + "'.");
    }
    return value == null ? null : Integer.valueOf(value);
  }

  String getUrlWithout(String... names) {
    Set<String> excludedNames = Set.of(names);
    String query =
        fields.entrySet().stream()
            .filter(field -> !excludedNames.contains(field.getKey()) && !field.getValue().isEmpty())
            .map(field -> encode(field.getKey()) + "=" + encode(field.getValue()))
            .collect(joining("&"));
    return query.isEmpty() ? getPath() : getPath() + "?" + query;
  }

  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  private void parseFields(String encoded) {
    for (String pair : encoded.split("&", -1)) {
      String[] parts = pair.split("=", 2);
      if (parts.length == 2) {
        fields.putIfAbsent(URLDecoder.decode(parts[0], UTF_8), URLDecoder.decode(parts[1], UTF_8));
      }
    }
  }
}
