package org.dbos4j;

import java.sql.Connection;
import org.dbos4j.internal.util.Preconditions;

/// How a message is sent. Each method returns a changed copy.
public sealed interface SendOptions permits Options.OfSend {

  static SendOptions defaults() {
    return new Options.OfSend(null, null);
  }

  /// Of all messages with this key to one workflow, only the first arrives. One that continues as
  /// new remembers the key for at least 30 days.
  static SendOptions idempotencyKey(String key) {
    return new Options.OfSend(Preconditions.checkName("idempotencyKey", key), null);
  }

  /// Sends in the caller's transaction on the system database, so that the message arrives only if
  /// that commits. It is rejected inside a workflow.
  default SendOptions connection(Connection connection) {
    return new Options.OfSend(Options.unwrap(this).key(), connection);
  }
}
