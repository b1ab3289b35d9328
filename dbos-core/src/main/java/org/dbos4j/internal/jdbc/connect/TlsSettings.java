package org.dbos4j.internal.jdbc.connect;

import module java.base;

import org.dbos4j.DBOSException;
import org.postgresql.ssl.DefaultJavaSSLFactory;

/// Rewrites the merged TLS settings so that the driver checks at least what libpq would check, and
/// rejects the combinations in which the driver would ignore a setting.
final class TlsSettings {
  /// The values of `sslmode` that permit an unencrypted connection.
  static final Set<String> OPTIONAL_MODES = Set.of("disable", "allow", "prefer");

  private final Map<String, String> settings;
  private final ClientFiles files;

  private TlsSettings(Map<String, String> settings, ClientFiles files) {
    this.settings = settings;
    this.files = files;
  }

  static void resolve(Map<String, String> settings, ClientFiles files) {
    TlsSettings tls = new TlsSettings(settings, files);
    tls.resolveMode();
    tls.checkNegotiation();
    if (!tls.getMode().equals("disable")) {
      tls.resolveRootCertificate();
      tls.resolveClientCertificate();
      tls.selectSocketFactory();
    }
  }

  private String getMode() {
    return settings.getOrDefault("sslmode", "prefer");
  }

  private boolean isTlsOptional() {
    return OPTIONAL_MODES.contains(getMode());
  }

  private boolean usesSystemRoots() {
    return "system".equals(settings.get("sslrootcert"));
  }

  private void resolveMode() {
    if (settings.remove("sslaccept", "strict")) {
      settings.put("sslmode", "verify-full");
      settings.putIfAbsent("sslrootcert", "system");
    }
    if (usesSystemRoots()) {
      settings.putIfAbsent("sslmode", "verify-full");
      check(
          getMode().equals("verify-full"),
          "sslrootcert=system requires sslmode=verify-full, but sslmode was " + getMode());
    }
  }

  private void checkNegotiation() {
    if ("direct".equals(settings.get("sslNegotiation"))) {
      check(
          !isTlsOptional(),
          "sslnegotiation=direct requires sslmode=require or stronger, but sslmode was "
              + getMode());
      check(
          !"require".equals(settings.get("gssEncMode")),
          "sslnegotiation=direct cannot be combined with gssencmode=require; remove one of them");
    }
  }

  private void resolveRootCertificate() {
    if (settings.containsKey("sslfactory") || usesSystemRoots()) {
      return;
    }
    // If TLS is optional, libpq connects without it when the default root.crt does not match.
    if (!isTlsOptional()) {
      files.findTlsFile("root.crt").ifPresent(file -> setDefaultFile("sslrootcert", file));
    }
    if (!settings.containsKey("sslrootcert")) {
      return;
    }
    settings.replace("sslmode", "require", "verify-ca");
    Optional<Path> revocationList = files.findTlsFile("root.crl");
    if (revocationList.isPresent()) {
      throw createError(
          "the driver cannot check the revocation list " + revocationList.get() + "; remove it");
    }
  }

  private void resolveClientCertificate() {
    if (settings.remove("sslcertmode", "disable")) {
      // The driver reads an empty path as no file, and a missing one as the default file.
      settings.put("sslcert", "");
      settings.put("sslkey", "");
    } else if (usesSystemRoots()) {
      check(
          !settings.containsKey("sslcert") && !settings.containsKey("sslkey"),
          "sslrootcert=system cannot be combined with sslcert or sslkey; set sslrootcert to a file");
    } else if (!settings.containsKey("sslfactory")) {
      files.findTlsFile("postgresql.crt").ifPresent(file -> setDefaultFile("sslcert", file));
      if (settings.containsKey("sslcert")) {
        files
            .findTlsFile("postgresql.pk8")
            .or(() -> files.findTlsFile("postgresql.key"))
            .ifPresent(file -> setDefaultFile("sslkey", file));
        check(
            settings.containsKey("sslkey"),
            "sslcert (by default postgresql.crt) is a client certificate and requires sslkey;"
                + " the certificate of a CA goes in sslrootcert");
      }
    }
  }

  /// Uses [TlsSocketFactory] only if needed, because a driver that a container shares among
  /// applications may be unable to load it.
  private void selectSocketFactory() {
    boolean restrictsHandshake =
        settings.containsKey(TlsSocketFactory.MIN_VERSION)
            || settings.containsKey(TlsSocketFactory.MAX_VERSION)
            || "0".equals(settings.get(TlsSocketFactory.SNI));
    if (settings.containsKey("sslfactory")) {
      check(
          !restrictsHandshake,
          "sslfactory cannot be combined with ssl_min_protocol_version, ssl_max_protocol_version"
              + " or sslsni=0; apply them in the factory");
    } else if (restrictsHandshake || (isTlsOptional() && settings.containsKey("sslrootcert"))) {
      settings.put("sslfactory", TlsSocketFactory.class.getName());
    } else if (usesSystemRoots()) {
      settings.put("sslfactory", DefaultJavaSSLFactory.class.getName());
    }
  }

  private void setDefaultFile(String key, Path file) {
    settings.putIfAbsent(key, file.toString());
  }

  private static void check(boolean condition, String problem) {
    if (!condition) {
      throw createError(problem);
    }
  }

  private static DBOSException createError(String problem) {
    return new DBOSException("Cannot apply the TLS settings of databaseUrl: " + problem + ".");
  }
}
