package org.dbos4j.tests.database;

import static org.assertj.core.api.Assertions.assertThat;

import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

/// A run that requests a Postgres version with `tests.postgres` must not pass on the default one.
class ServerVersionTest extends TestCluster {
  @Test
  void serverHasRequestedMajorVersion() {
    assertThat(sql.queryString("SHOW server_version"))
        .matches(System.getProperty("tests.postgres", "\\d+") + "\\D.*");
  }
}
