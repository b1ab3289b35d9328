package org.dbos4j.bench.harness;

/// Measures one value of a subject, such as an application or a library.
@FunctionalInterface
public interface Measurement<T> {
  double measure(T subject) throws Exception;
}
