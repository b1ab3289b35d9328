package org.dbos4j.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.dbos4j.Config;
import org.dbos4j.Durable;
import org.dbos4j.Workflow;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.AbstractDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;

@WithPostgres
class SystemDataSourceTest {
  static class Inspector {
    @Workflow
    public String readSchema() throws SQLException {
      return Durable.transaction("read", String.class, Connection::getSchema);
    }
  }

  @Test
  void wrappedPoolIsCopiedWithItsSettingsAndCredentials(TestDatabase database) throws SQLException {
    HikariDataSource copy;
    try (HikariDataSource pool = TestContextBuilder.createPool(database.url(), database.schema())) {
      pool.setMaximumPoolSize(1);
      try (Connection _ = pool.getConnection();
          var app =
              TestContextBuilder.withoutUrl(database)
                  .withProperties("dbos.max-connections=3")
                  .withDataSource(new LazyConnectionDataSourceProxy(pool))
                  .start(Inspector.class)) {
        assertThat(app.getBean(Inspector.class).readSchema()).isEqualTo(database.schema());
        assertThat(app.getBeansOfType(DataSource.class)).hasSize(1);
        copy = (HikariDataSource) app.getBean(Config.class).dataSource();
        assertThat(copy.getMaximumPoolSize()).isEqualTo(4);

        pool.getHikariConfigMXBean().setPassword("rotated");
        assertThat(copy.getCredentials().getPassword()).isEqualTo("rotated");
      }
    }
    assertThat(copy.isClosed()).isTrue();
  }

  @Test
  void unpooledDataSourceGetsAPool(TestDatabase database) throws SQLException {
    DataSource unpooled;
    try (HikariDataSource pool = TestContextBuilder.createPool(database.url(), database.schema())) {
      unpooled = pool.getDataSource();
    }
    try (var app =
        TestContextBuilder.withoutUrl(database).withDataSource(unpooled).start(Inspector.class)) {
      assertThat(app.getBean(Inspector.class).readSchema()).isEqualTo("public");
      assertThat(app.getBean(Config.class).dataSource()).isInstanceOf(HikariDataSource.class);
    }
  }

  @Test
  void poolThatCannotBeCopiedIsSharedWithAWarning(TestDatabase database) {
    try (HikariDataSource pool = TestContextBuilder.createPool(database.url(), database.schema());
        CapturedLog log = new CapturedLog(SystemDataSource.class);
        SystemDataSource system = new SystemDataSource()) {
      DataSource opaque =
          new AbstractDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
              return pool.getConnection();
            }

            @Override
            public Connection getConnection(String user, String password) throws SQLException {
              return pool.getConnection(user, password);
            }
          };
      assertThat(system.deriveFrom(opaque, 10)).isSameAs(opaque);
      assertThat(log.getMessages()).singleElement().asString().contains("dbos.database-url");
    }
  }
}
