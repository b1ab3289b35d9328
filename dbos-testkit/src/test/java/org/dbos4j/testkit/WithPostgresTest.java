package org.dbos4j.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.dbos4j.Config;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@WithPostgres
@Execution(ExecutionMode.CONCURRENT)
class WithPostgresTest {
  private static final Set<String> schemas = ConcurrentHashMap.newKeySet();

  private final TestDatabase constructorArgument;

  WithPostgresTest(TestDatabase database) {
    constructorArgument = database;
  }

  @BeforeAll
  static void recordClassSchema(TestDatabase database) {
    schemas.add(database.schema());
  }

  @BeforeEach
  void createTable(TestDatabase database) throws SQLException {
    database.connect().createStatement().execute("CREATE TABLE mine (n int)");
  }

  @RepeatedTest(8)
  void eachTestHasItsOwnSchema(TestDatabase database) throws SQLException {
    assertThat(database).isSameAs(constructorArgument);
    assertThat(schemas.add(database.schema())).isTrue();
    assertThat(database.config("shop").build())
        .extracting(Config::databaseUrl, Config::schema, Config::appVersion)
        .containsExactly(database.url(), database.schema(), "test");

    // The transaction is left open, and must not keep the schema from being dropped.
    Connection connection = database.connect();
    connection.setAutoCommit(false);
    connection.createStatement().execute("INSERT INTO " + database.schema() + ".mine VALUES (1)");
  }

  @AfterAll
  static void assertOnlyClassSchemaRemains(TestDatabase database) throws SQLException {
    ResultSet existing = database.connect().getMetaData().getSchemas();
    Set<String> remaining = ConcurrentHashMap.newKeySet();
    while (existing.next()) {
      remaining.add(existing.getString(1));
    }
    remaining.retainAll(schemas);
    assertThat(remaining).containsExactly(database.schema());
  }
}
