package org.dbos4j.tests.support;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Tag;

/// Excludes the test from runs behind a pooler, and from runs on a server that rejects LISTEN.
@Tag(NeedsListen.TAG)
@Retention(RetentionPolicy.RUNTIME)
public @interface NeedsListen {
  String TAG = "listen";

  /// Why the test needs LISTEN.
  String value();
}
