package org.dbos4j.examples.order;

import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/// An in-memory [Shop] that simulates a lost response to the first charge of each order.
final class FakeShop implements Shop {
  private final Set<String> reservedOrderIds = ConcurrentHashMap.newKeySet();
  private final Set<String> chargeKeys = ConcurrentHashMap.newKeySet();
  private final Map<String, Long> paidCents = new ConcurrentHashMap<>();
  private final Consumer<String> log;

  FakeShop(Consumer<String> log) {
    this.log = log;
  }

  @Override
  public void reserve(String orderId) {
    if (reservedOrderIds.add(orderId)) {
      log.accept("reserved");
    }
  }

  @Override
  public void release(String orderId) {
    if (reservedOrderIds.remove(orderId)) {
      log.accept("released");
    }
  }

  @Override
  public void charge(String orderId, long cents, String idempotencyKey) throws IOException {
    if (chargeKeys.add(idempotencyKey)) {
      paidCents.merge(orderId, cents, Long::sum);
      log.accept("charged " + cents + ", but the response is lost");
      throw new IOException("Connection reset");
    }
    log.accept("the retry has the same idempotency key, so it charges nothing");
  }

  @Override
  public void refund(String orderId) {
    Long cents = paidCents.remove(orderId);
    if (cents != null) {
      log.accept("refunded " + cents);
    }
  }

  @Override
  public String ship(String orderId) {
    if (reservedOrderIds.remove(orderId)) {
      log.accept("shipped");
    }
    return "parcel-" + orderId;
  }
}
