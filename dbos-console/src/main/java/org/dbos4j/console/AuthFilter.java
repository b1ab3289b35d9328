package org.dbos4j.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import module java.base;

/// Checks the token or cookie, `Host` and `Origin` of each request, and enforces read-only mode.
final class AuthFilter {
  /// Rejects other names that resolve to loopback (DNS rebinding). Allows any port, for tunnels.
  private static final Pattern LOOPBACK_HOST =
      Pattern.compile("(127\\.0\\.0\\.1|localhost|\\[::1])(:\\d+)?", Pattern.CASE_INSENSITIVE);

  private final String token = generateSecret();
  private final String cookie;
  private final boolean readOnly;

  AuthFilter(int port, boolean readOnly) {
    // Browsers share cookies among ports, so two consoles need different names.
    cookie = "dbos-console-" + port + "=" + generateSecret();
    this.readOnly = readOnly;
  }

  String getToken() {
    return token;
  }

  /// Returns a rejection or the login redirect, or empty if the request may proceed.
  Optional<Response> intercept(Request request) {
    boolean hasToken = request.isGetOrHead() && matchesSecret(request.getField("token"), token);
    if (!hasToken && !hasCookie(request)) {
      return reject(401, "Open the link that the console printed at its last start.");
    }
    String host = request.getHeader("Host");
    if (!LOOPBACK_HOST.matcher(host).matches()) {
      return reject(403, "Host must be 127.0.0.1, localhost or [::1].");
    }
    if (hasToken) {
      return Optional.of(
          Response.redirectTo(request.getUrlWithout("token"))
              .withHeader("Set-Cookie", cookie + "; Path=/; HttpOnly; SameSite=Lax"));
    }
    if (request.isGetOrHead()) {
      return Optional.empty();
    }
    if (!request.getHeader("Origin").equalsIgnoreCase("http://" + host)) {
      return reject(403, "Origin must be the console's own origin.");
    }
    return readOnly ? reject(403, "This console is read-only.") : Optional.empty();
  }

  private boolean hasCookie(Request request) {
    return Stream.of(request.getHeader("Cookie").split(";", -1))
        .anyMatch(actual -> matchesSecret(actual.strip(), cookie));
  }

  private static boolean matchesSecret(String actual, String expected) {
    return MessageDigest.isEqual(actual.getBytes(UTF_8), expected.getBytes(UTF_8));
  }

  private static Optional<Response> reject(int status, String message) {
    return Optional.of(Response.ofText(status, message));
  }

  private static String generateSecret() {
    byte[] bytes = new byte[24];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
