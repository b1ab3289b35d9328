package org.dbos4j.internal.jdbc.connect;

import module java.base;

import java.sql.SQLException;
import org.postgresql.ssl.LibPQFactory;

/// Adds the TLS settings of libpq that the driver lacks: a range of protocol versions, `sslsni=0`,
/// and verification against `sslrootcert` in the modes that also permit an unencrypted connection.
public final class TlsSocketFactory extends LibPQFactory {
  static final String MIN_VERSION = "ssl_min_protocol_version";
  static final String MAX_VERSION = "ssl_max_protocol_version";
  static final String SNI = "sslsni";

  private final Properties properties;

  public TlsSocketFactory(Properties properties) throws SQLException, NoSuchAlgorithmException {
    super(selectVerification(properties));
    this.properties = properties;
    if (usesSystemRoots(properties)) {
      factory = SSLContext.getDefault().getSocketFactory();
    }
  }

  private static boolean usesSystemRoots(Properties properties) {
    return "system".equals(properties.getProperty("sslrootcert"));
  }

  /// The superclass reads `sslmode` only to decide whether to load `sslrootcert`.
  private static Properties selectVerification(Properties properties) {
    Properties copy = new Properties(properties);
    if (properties.getProperty("sslrootcert") != null) {
      copy.setProperty("sslmode", usesSystemRoots(properties) ? "require" : "verify-ca");
    }
    return copy;
  }

  @Override
  public Socket createSocket(Socket plainSocket, String host, int port, boolean autoClose)
      throws IOException {
    SSLSocket socket = (SSLSocket) super.createSocket(plainSocket, host, port, autoClose);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setProtocols(
        Stream.of(parameters.getProtocols()).filter(this::isInRange).toArray(String[]::new));
    if ("0".equals(properties.getProperty(SNI))) {
      parameters.setServerNames(List.of());
    }
    socket.setSSLParameters(parameters);
    return socket;
  }

  /// The names from `TLSv1` to `TLSv1.3` sort in the order of their versions.
  private boolean isInRange(String version) {
    return version.compareTo(properties.getProperty(MIN_VERSION, version)) >= 0
        && version.compareTo(properties.getProperty(MAX_VERSION, version)) <= 0;
  }
}
