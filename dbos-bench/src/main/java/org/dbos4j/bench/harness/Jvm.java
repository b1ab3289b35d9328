package org.dbos4j.bench.harness;

import module java.base;

/// Builds the command line of a child JVM, and controls and inspects the current JVM.
public final class Jvm {
  private Jvm() {}

  public static String readVersion(Path javaHome) throws IOException {
    Properties release = new Properties();
    try (Reader reader = Files.newBufferedReader(javaHome.resolve("release"))) {
      release.load(reader);
    }
    return release.getProperty("JAVA_VERSION", "0").replace("\"", "");
  }

  public static List<String> buildCommand(
      Path javaHome, List<String> flags, Class<?> mainClass, String... args) {
    List<String> command = new ArrayList<>();
    command.add(javaHome.resolve("bin/java").toString());
    command.addAll(flags);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass.getName()));
    command.addAll(List.of(args));
    return command;
  }

  /// Halts this JVM when its parent process exits.
  public static void exitWithParent() {
    Runtime runtime = Runtime.getRuntime();
    var _ = ProcessHandle.current().parent().orElseThrow().onExit().thenRun(() -> runtime.halt(1));
  }

  /// Exits this JVM if the calling thread fails, even if a library's threads are still running.
  public static void exitOnFailure() {
    Thread.currentThread().setUncaughtExceptionHandler(Jvm::fail);
  }

  private static void fail(Thread thread, Throwable failure) {
    Objects.requireNonNull(thread.getThreadGroup()).uncaughtException(thread, failure);
    System.exit(1);
  }

  /// Returns the heap in use after a full garbage collection.
  public static double measureHeapMegabytes() {
    System.gc();
    return (Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory()) / 1048576.0;
  }
}
