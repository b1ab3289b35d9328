package org.dbos4j.spring;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.data.repository.CrudRepository;

/// A Boot application with Hibernate, Spring Data and the default connection pool.
@AutoConfigurationPackage
@EnableJpaRepositories(considerNestedRepositories = true)
@ImportAutoConfiguration({
  DataSourceAutoConfiguration.class,
  JdbcTemplateAutoConfiguration.class,
  HibernateJpaAutoConfiguration.class,
  TransactionAutoConfiguration.class,
  DBOSAutoConfiguration.class
})
class JpaApplication {
  static final String CREATE_TABLE =
      "CREATE TABLE payment (id uuid PRIMARY KEY, reference text CHECK (reference <> 'invalid'))";

  @Entity(name = "payment")
  static class Payment {
    @Id
    @GeneratedValue(strategy = GenerationType.UUID)
    UUID id;

    String reference;

    Payment() {}

    Payment(String reference) {
      this.reference = reference;
    }
  }

  interface Payments extends CrudRepository<Payment, UUID> {
    List<Payment> findByReference(String reference);
  }

  /// @param schema the schema of both the entities and the system tables
  static ConfigurableApplicationContext start(
      Class<?> bean, String url, String schema, String... extraArguments) {
    SpringApplication application = new SpringApplication(JpaApplication.class, bean);
    application.setRegisterShutdownHook(false);
    application.setWebApplicationType(WebApplicationType.NONE);
    Stream<String> arguments =
        Stream.of(
            "--spring.config.name=shop",
            "--spring.datasource.url=" + url,
            "--spring.datasource.hikari.schema=" + schema,
            "--dbos.schema=" + schema);
    return application.run(
        Stream.concat(arguments, Stream.of(extraArguments)).toArray(String[]::new));
  }
}
