package org.dbos4j.tests.support;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Tag;

/// Excludes the test from runs behind a pooler.
@Tag(NeedsSession.TAG)
@Retention(RetentionPolicy.RUNTIME)
public @interface NeedsSession {
  String TAG = "session";

  /// Why the test needs a session of its own.
  String value();
}
