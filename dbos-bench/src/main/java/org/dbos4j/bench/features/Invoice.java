package org.dbos4j.bench.features;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/// A typical value of an application.
public record Invoice(UUID id, String customer, Instant issuedAt, boolean paid, List<Line> lines) {
  public record Line(String product, int quantity, BigDecimal price) {}

  /// Its JSON has about 500 bytes.
  static Invoice createSample() {
    List<Line> lines =
        IntStream.range(1, 8)
            .mapToObj(n -> new Line("product-" + n, n, BigDecimal.valueOf(1999L * n, 2)))
            .toList();
    return new Invoice(UUID.randomUUID(), "Example Trading Company", Instant.now(), false, lines);
  }
}
