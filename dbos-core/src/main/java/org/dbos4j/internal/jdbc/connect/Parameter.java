package org.dbos4j.internal.jdbc.connect;

import java.util.Map;
import java.util.Set;

/// How the library treats a connection parameter.
sealed interface Parameter {
  /// Stored under `key`, which is the driver's name if the driver implements the parameter.
  ///
  /// @param choices maps each valid value to the stored one, where `""` stores nothing. If it is
  ///   empty, the value is stored unchanged.
  record Supported(String key, Map<String, String> choices) implements Parameter {}

  /// Has no effect here, and no effect on the security of a TCP connection in its own client.
  record Ignored() implements Parameter {}

  /// Rejected with `remedy`, except for the `allowedValues`, which describe the driver's behaviour.
  record Unsupported(String remedy, Set<String> allowedValues) implements Parameter {}
}
