package org.dbos4j;

import module java.base;

/// Marks a method whose result or exception is checkpointed when a workflow calls it. It runs at
/// least once, and never again after its checkpoint.
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Step {
  /// The stored name. Empty means the method's name.
  String name() default "";

  /// How many failed attempts make the failure final. The count survives a crash.
  int maxAttempts() default 1;

  /// The delay before the second attempt.
  long delayMillis() default 1000;

  /// The factor by which each delay exceeds the previous one.
  double backoff() default 2;

  /// The maximum delay. The default, -1, means one hour or [#delayMillis], whichever is longer.
  long maxDelayMillis() default -1;

  /// The fraction of each delay, from 0 to 1, that may be subtracted at random.
  double jitter() default 0;

  /// The exceptions that are retried, with their subclasses.
  Class<? extends Throwable>[] retryOn() default {Exception.class};

  /// The exceptions that are never retried, whatever [#retryOn] says.
  Class<? extends Throwable>[] abortOn() default {};

  /// How long one attempt may take before it is interrupted and fails. Zero means no limit.
  long timeoutMillis() default 0;
}
