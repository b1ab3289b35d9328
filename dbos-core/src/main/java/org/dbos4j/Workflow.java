package org.dbos4j;

import module java.base;

/// Marks a method that runs to its end whatever happens to the process.
///
/// After a crash the method is called again with the same arguments, and the steps that had
/// finished return their stored results. It must therefore make the same durable calls in the same
/// order each time, and leave everything else (I/O, clocks, randomness) to a [Step].
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Workflow {
  /// The stored name. Empty means `SimpleClassName.method`.
  String name() default "";

  /// How many consecutive crashes without a new checkpoint halt the workflow. Below 3 it may be
  /// halted for crashes that another workflow in its process caused.
  int maxCrashes() default 5;
}
