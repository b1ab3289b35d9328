package org.dbos4j.tests.support;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/// Shifts the `clock()` function of a migrated schema. Time continues to run from the new value.
public final class TestClock {
  private final SqlSession sql;
  private Duration offset = Duration.ZERO;

  TestClock(SqlSession sql) {
    this.sql = sql;
  }

  public Instant readTime() {
    return Instant.EPOCH.plusNanos(1000 * sql.queryLong("SELECT clock()"));
  }

  /// Adds `duration` to the clock, and notifies the running instances.
  public void advanceBy(Duration duration) {
    setOffset(offset.plus(duration));
    sql.execute("SELECT pg_notify(current_schema(), ?)", NotifyCodes.POLL_QUEUES + NotifyCodes.ALL);
  }

  public void advanceTo(String isoInstant) {
    advanceBy(Duration.between(readTime(), Instant.parse(isoInstant)));
  }

  /// Sets the clock to the real time plus `offset`, without a notification.
  public void setOffset(Duration offset) {
    this.offset = offset;
    sql.execute(
        """
        CREATE OR REPLACE FUNCTION clock() RETURNS bigint LANGUAGE sql STABLE AS
        $$ SELECT (date_part('epoch', statement_timestamp()) * 1000000)::bigint + %s $$
        """
            .formatted(TimeUnit.MICROSECONDS.convert(offset)));
  }
}
