package org.dbos4j.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.dbos4j.chaos.support.FaultInjectingProxy;
import org.dbos4j.chaos.support.PgBouncer;
import org.dbos4j.chaos.support.PostgresCluster;
import org.dbos4j.chaos.support.PostgresClusterExtension;
import org.dbos4j.chaos.support.SuiteRunner;
import org.dbos4j.tests.support.NeedsListen;
import org.dbos4j.tests.support.NeedsSession;
import org.dbos4j.tests.support.Polling;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

/// Reruns all tests under `org.dbos4j.tests` where `LISTEN` is unavailable. `-Dchaos.features`
/// selects classes by a regular expression.
@Tag("slow")
@Isolated
@Timeout(900)
@ExtendWith(PostgresClusterExtension.class)
class FeaturesTest {
  private static final String FEATURE_CLASS_PATTERN =
      "org\\.dbos4j\\.tests\\..*(" + System.getProperty("chaos.features", "Test") + ")";
  private static final String POLLING_OPTION = "-D" + Polling.POLLING_ONLY_PROPERTY + "=true";

  @Test
  void featureTestsPassThroughPgBouncer(PostgresCluster cluster) throws Exception {
    try (PgBouncer pooler = new PgBouncer(cluster)) {
      List<String> options =
          List.of(POLLING_OPTION, "-Ddbos.test.postgres.direct=" + cluster.url());
      SuiteRunner.assertPasses(
          pooler.url(), options, FEATURE_CLASS_PATTERN, "slow", NeedsListen.TAG, NeedsSession.TAG);
      assertThat(cluster.query("SELECT * FROM pg_locks WHERE locktype = 'advisory'")).isEmpty();
    }
  }

  /// Also uses a time zone far from UTC: the driver sets each session to the JVM's zone.
  @Test
  void featureTestsPassWhenListenIsRejected(PostgresCluster cluster) throws Exception {
    AtomicInteger rejectionCount = new AtomicInteger();
    UnaryOperator<String> rejectListen =
        sql -> {
          if (!sql.startsWith("LISTEN")) {
            return sql;
          }
          rejectionCount.incrementAndGet();
          return "DO 'BEGIN RAISE feature_not_supported; END'";
        };
    try (FaultInjectingProxy proxy = new FaultInjectingProxy(cluster, rejectListen)) {
      List<String> options = List.of(POLLING_OPTION, "-Duser.timezone=Pacific/Chatham");
      SuiteRunner.assertPasses(
          proxy.url(), options, FEATURE_CLASS_PATTERN, "slow", NeedsListen.TAG);
      assertThat(rejectionCount).hasPositiveValue();
    }
  }
}
