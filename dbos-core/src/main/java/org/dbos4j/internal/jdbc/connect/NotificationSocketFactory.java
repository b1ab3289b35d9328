package org.dbos4j.internal.jdbc.connect;

import module java.base;

/// Creates the socket of the listening connection. After a notification, pgjdbc checks for another
/// one by a read with a timeout of 1 ms before it delivers the first. On this socket that read
/// returns at once.
public final class NotificationSocketFactory extends SocketFactory {
  private static final class NotificationSocket extends Socket {
    @Override
    public InputStream getInputStream() throws IOException {
      return new FilterInputStream(super.getInputStream()) {
        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
          if (getSoTimeout() == 1 && available() == 0) {
            throw new SocketTimeoutException();
          }
          return in.read(buffer, offset, length);
        }
      };
    }
  }

  @Override
  public Socket createSocket() {
    return new NotificationSocket();
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    throw createUnsupportedError();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    throw createUnsupportedError();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    throw createUnsupportedError();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    throw createUnsupportedError();
  }

  private static IOException createUnsupportedError() {
    return new IOException("The driver connects its sockets itself");
  }
}
