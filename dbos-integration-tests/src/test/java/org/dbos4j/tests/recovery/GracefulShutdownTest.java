package org.dbos4j.tests.recovery;

import static java.time.Duration.ofMinutes;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import javax.sql.DataSource;
import org.dbos4j.DBOS;
import org.dbos4j.internal.jdbc.connect.ConnectionFactory;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

class GracefulShutdownTest extends TestCluster {
  @Test
  void closeTimesOutWhenPoolBlocksIndefinitely() {
    DataSource delegate = ConnectionFactory.of(database.url(), null).getDataSource();
    InvocationHandler blockingHandler =
        (_, method, arguments) -> {
          if (Thread.currentThread().getName().equals("dbos-lease-release")) {
            eventLog.record("releasing lease");
          }
          return method.invoke(delegate, arguments);
        };
    DataSource pool =
        (DataSource)
            Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {DataSource.class}, blockingHandler);
    DBOS dbos = closeAfterTest(new DBOS(newConfig().databaseUrl(null).dataSource(pool).build()));
    dbos.launch();
    eventLog.blockAt("releasing lease");

    assertTimeoutPreemptively(ofMinutes(2), () -> dbos.close());

    eventLog.waitForEvent("releasing lease");
  }
}
