package org.dbos4j.internal.util;

import static java.nio.charset.StandardCharsets.UTF_8;

import module java.base;

/// Generates and derives workflow IDs.
public final class WorkflowIds {
  private static final AtomicLong LAST_TIMESTAMP = new AtomicLong();

  /// Processes that start at the same time may get the same seed for `ThreadLocalRandom`.
  private static final long SALT = new SecureRandom().nextLong();

  private WorkflowIds() {}

  /// A version 7 UUID. The IDs of one process increase strictly, so inserts append to the index.
  public static String generate() {
    long timestamp =
        LAST_TIMESTAMP.accumulateAndGet(
            System.currentTimeMillis() << 12, (a, b) -> Math.max(a + 1, b));
    long random = ThreadLocalRandom.current().nextLong() ^ SALT;
    return new UUID(
            timestamp >>> 12 << 16 | 0x7000 | (timestamp & 0xFFF), random >>> 2 | Long.MIN_VALUE)
        .toString();
  }

  /// Returns `base + suffix`, or a hash of it if it exceeds the limit for names.
  public static String derive(String base, String suffix) {
    String id = base + suffix;
    return Preconditions.fitsNameLimit(id)
        ? id
        : UUID.nameUUIDFromBytes(id.getBytes(UTF_8)).toString();
  }
}
