package org.dbos4j.tests.waiting;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import org.dbos4j.testkit.TestDatabase;
import org.postgresql.ds.PGSimpleDataSource;

/// A pool that counts connection checkouts. The library checks out one connection for each
/// transaction.
final class CountingPool extends HikariDataSource {
  final AtomicInteger checkoutCount = new AtomicInteger();
  final AtomicInteger maxActiveCount = new AtomicInteger();

  CountingPool(TestDatabase database, int size) {
    setDataSource(
        new PGSimpleDataSource() {
          private static final long serialVersionUID = 1;

          @Override
          public Connection getConnection() {
            return database.connect();
          }
        });
    setMaximumPoolSize(size);
  }

  @Override
  public Connection getConnection() throws SQLException {
    Connection connection = super.getConnection();
    checkoutCount.incrementAndGet();
    maxActiveCount.accumulateAndGet(getHikariPoolMXBean().getActiveConnections(), Math::max);
    return connection;
  }
}
