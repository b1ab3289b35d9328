package org.dbos4j;

/// Code that returns nothing and may throw `E`.
@FunctionalInterface
public interface Action<E extends Exception> {
  void run() throws E;
}
