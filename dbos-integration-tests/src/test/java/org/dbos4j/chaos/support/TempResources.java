package org.dbos4j.chaos.support;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/// Directories and ports for the processes that a test starts.
public final class TempResources {
  /// Below the ephemeral range, so no outgoing connection takes the port of a crashed server.
  private static final AtomicInteger LAST_PORT =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(15_000, 30_000));

  private TempResources() {}

  /// The directory is kept after the test, because it contains the logs.
  public static Path createDirectory(String name) throws IOException {
    Path parent = Files.createDirectories(Path.of("target", "chaos").toAbsolutePath());
    return Files.createTempDirectory(parent, name + "-");
  }

  public static int findFreePort() throws IOException {
    try (ServerSocket socket =
        new ServerSocket(LAST_PORT.incrementAndGet(), 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (BindException _) {
      return findFreePort();
    }
  }
}
