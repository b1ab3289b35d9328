package org.dbos4j.bench.harness;

/// Fails a run that left work incomplete, so that it reports no result.
public final class Checks {
  private Checks() {}

  public static void checkState(boolean condition, String message) {
    if (!condition) {
      throw new IllegalStateException(message);
    }
  }

  public static void checkResult(int expected, int actual) {
    checkEqual("workflow result", expected, actual);
  }

  public static <T> void checkEqual(String name, T expected, T actual) {
    if (!expected.equals(actual)) {
      throw new IllegalStateException(name + " must be " + expected + ", but was " + actual);
    }
  }
}
