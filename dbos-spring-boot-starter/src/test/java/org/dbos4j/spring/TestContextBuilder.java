package org.dbos4j.spring;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.dbos4j.ClientConfig;
import org.dbos4j.testkit.TestDatabase;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.AbstractDataSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.StringUtils;

/// Builds a small application context. It has only the starter's auto-configuration, so it starts
/// quickly.
final class TestContextBuilder {
  @ImportAutoConfiguration(DBOSAutoConfiguration.class)
  static class StarterConfiguration {}

  @EnableTransactionManagement(proxyTargetClass = true)
  static class JdbcConfiguration {
    @Bean
    DataSourceTransactionManager transactionManager(DataSource dataSource) {
      return new DataSourceTransactionManager(dataSource);
    }

    @Bean
    TransactionTemplate transactions(DataSourceTransactionManager manager) {
      return new TransactionTemplate(manager);
    }

    @Bean
    JdbcTemplate jdbc(DataSource dataSource) {
      return new JdbcTemplate(dataSource);
    }
  }

  private final List<String> properties = new ArrayList<>();
  private final List<PropertySource<?>> yamlSources = new ArrayList<>();
  private final AnnotationConfigApplicationContext context =
      new AnnotationConfigApplicationContext();

  private TestContextBuilder() {}

  static TestContextBuilder withoutUrl(TestDatabase database) {
    return new TestContextBuilder()
        .withProperties(
            "spring.application.name=shop",
            "dbos.app-version=1",
            "dbos.schema=" + database.schema());
  }

  static TestContextBuilder withUrl(TestDatabase database) {
    return withoutUrl(database).withProperties("dbos.database-url=" + database.url());
  }

  /// Creates a pool whose search path is `schema`.
  static HikariDataSource createPool(String url, String schema) {
    HikariDataSource pool = new HikariDataSource();
    pool.setSchema(schema);
    pool.setMinimumIdle(0);
    pool.setDataSource(
        new AbstractDataSource() {
          @Override
          public Connection getConnection() {
            return ClientConfig.of(url).connect();
          }

          @Override
          public Connection getConnection(String user, String password) throws SQLException {
            throw new SQLException("user and password are not supported; set them in the URL");
          }

          @Override
          public void setLoginTimeout(int seconds) {}

          @Override
          public int getLoginTimeout() {
            return 30; // The pool waits this long for its threads when it closes.
          }
        });
    return pool;
  }

  TestContextBuilder withProperties(String... pairs) {
    properties.addAll(List.of(pairs));
    return this;
  }

  /// Adds a YAML file, which overrides the other properties.
  TestContextBuilder withYaml(String yaml) throws IOException {
    new YamlPropertySourceLoader()
        .load("yaml", new ByteArrayResource(yaml.getBytes(StandardCharsets.UTF_8)))
        .forEach(yamlSources::add);
    return this;
  }

  TestContextBuilder customize(Consumer<AnnotationConfigApplicationContext> customizer) {
    customizer.accept(context);
    return this;
  }

  TestContextBuilder withDataSource(DataSource dataSource) {
    context.registerBean(DataSource.class, () -> dataSource);
    context.register(JdbcConfiguration.class);
    return this;
  }

  AnnotationConfigApplicationContext start(Class<?>... beans) {
    Map<String, Object> values = new HashMap<>();
    properties.stream()
        .map(pair -> pair.split("=", 2))
        .forEach(pair -> values.put(pair[0], pair[1]));
    context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("test", values));
    yamlSources.forEach(context.getEnvironment().getPropertySources()::addFirst);
    for (Class<?> bean : beans) {
      context.registerBean(StringUtils.uncapitalize(bean.getSimpleName()), bean);
    }
    context.register(StarterConfiguration.class);
    context.refresh();
    return context;
  }
}
