package org.dbos4j.internal.jdbc.error;

import module java.base;

import java.sql.SQLException;
import org.dbos4j.DBOSException;

/// Translates a connection failure into a message with its remedy. Pools and drivers quote their
/// URLs, so their text is redacted.
public final class ConnectionErrorTranslator {
  private static final Pattern POSSIBLE_SECRET =
      Pattern.compile("(?is)(jdbc:|://|password\\s*=).*");

  private final List<Throwable> chain;
  private final String state;
  private final String detail;

  public ConnectionErrorTranslator(Exception failure) {
    chain =
        Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
            .limit(16)
            .toList();
    state =
        chain.stream()
            .map(cause -> cause instanceof SQLException sql ? sql.getSQLState() : null)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse("");
    detail =
        chain.stream()
            .map(cause -> cause.getClass().getSimpleName() + ": " + cause.getMessage())
            .map(text -> POSSIBLE_SECRET.matcher(text).replaceFirst("$1..."))
            .collect(Collectors.joining("; "));
  }

  public boolean isMissingDatabase() {
    return state.equals("3D000");
  }

  public DBOSException translate(String action) {
    return translate(action, getReason());
  }

  public DBOSException translate(String action, String reason) {
    SQLException redacted = new SQLException(detail, state);
    redacted.setStackTrace(chain.get(0).getStackTrace());
    return new DBOSException("Cannot " + action + ": " + reason + ". (" + detail + ")", redacted);
  }

  private String getReason() {
    return switch (state) {
      case "28P01" -> "the user or password is wrong; check the URL, PGPASSWORD and .pgpass";
      case "28000" -> "the server rejects this user; check the name, sslmode and pg_hba.conf";
      case "3D000" -> "the database does not exist";
      case "42501" -> "the user lacks a privilege; ask an administrator to grant it";
      case "53300" -> "the server has no free connection; raise max_connections or close some";
      case "57P03" -> "the server is starting or stopping; try again shortly";
      default -> getReasonBeforeLogin();
    };
  }

  private String getReasonBeforeLogin() {
    if (isCausedBy(UnknownHostException.class)) {
      return "the host is unknown; check its spelling";
    } else if (isCausedBy(SocketTimeoutException.class)) {
      return "the server did not answer in time; check the host, the port and any firewall";
    } else if (isCausedBy(SSLException.class)
        || detail.contains("SSL")
        || detail.contains("Verifier")) {
      return "TLS could not be set up; check sslmode and sslrootcert against the server";
    } else if (isCausedBy(SocketException.class)) {
      return "the server is unreachable; check that Postgres is running at that host and port";
    } else if (detail.contains("no password") || detail.contains("password is an empty")) {
      return "the server requires a password; put it in the URL, PGPASSWORD or .pgpass";
    }
    return "the attempt failed";
  }

  private boolean isCausedBy(Class<? extends Throwable> type) {
    return chain.stream().anyMatch(type::isInstance);
  }
}
