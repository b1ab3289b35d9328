package org.dbos4j.internal.recovery;

import java.util.Arrays;

/// Distinguishes an orderly exit of the JVM from one that a workflow or step may have caused.
final class JvmExit {
  private JvmExit() {}

  /// Whether the JVM is exiting, and neither a signal nor a platform thread has caused that.
  /// Workflows and steps run on virtual threads, which [Thread#getAllStackTraces] omits.
  static boolean isCausedByVirtualThread() {
    return isExiting()
        && Thread.getAllStackTraces().values().stream()
            .flatMap(Arrays::stream)
            .noneMatch(frame -> frame.getClassName().equals("java.lang.Shutdown"));
  }

  /// Works in any shutdown hook, such as Spring's. The JDK has no direct way to ask.
  private static boolean isExiting() {
    try {
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      return false;
    } catch (IllegalStateException _) {
      return true;
    }
  }
}
