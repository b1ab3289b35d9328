package org.dbos4j.examples.order;

import java.io.IOException;

/// The external services that an order calls. Every method is idempotent.
interface Shop {
  void reserve(String orderId);

  /// Does nothing if `orderId` has no reservation.
  void release(String orderId);

  /// Charges at most once for each `idempotencyKey`.
  void charge(String orderId, long cents, String idempotencyKey) throws IOException;

  /// Does nothing if `orderId` was not charged.
  void refund(String orderId);

  /// Returns the tracking number.
  String ship(String orderId);
}
