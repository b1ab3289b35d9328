package org.dbos4j.libraries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.libraries.ExceptionAssertions.assertRoundTrips;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.Version;
import java.sql.BatchUpdateException;
import org.dbos4j.tests.support.TestCluster;
import org.hibernate.SessionFactory;
import org.hibernate.StaleObjectStateException;
import org.hibernate.cfg.Configuration;
import org.hibernate.exception.ConstraintViolationException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;
import org.postgresql.util.PSQLException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.dao.EmptyResultDataAccessException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.ObjectOptimisticLockingFailureException;
import org.springframework.orm.jpa.vendor.HibernateJpaDialect;

/// The exceptions of Spring's data access and of Hibernate, on Postgres.
class DataAccessExceptionsTest extends TestCluster {
  private static final String INSERT = "INSERT INTO account VALUES (1, 5)";

  private final PGSimpleDataSource dataSource = new PGSimpleDataSource();
  private final JdbcTemplate jdbc = new JdbcTemplate(dataSource);

  @Entity(name = "account")
  static class Account {
    @Id long id = 1;
    @Version int version;
  }

  @BeforeEach
  void createTable() {
    migrateSchema();
    dataSource.setUrl(database.url());
    dataSource.setCurrentSchema(database.schema());
    jdbc.execute("CREATE TABLE account (id bigint PRIMARY KEY, version int)");
    jdbc.execute(INSERT);
  }

  @Test
  void jdbcTemplateErrorsKeepSqlState() {
    var duplicate = assertRoundTrips(DuplicateKeyException.class, () -> jdbc.update(INSERT));
    PSQLException cause = (PSQLException) duplicate.getCause();
    assertThat(cause.getSQLState()).isEqualTo("23505");
    assertThat(cause.getServerErrorMessage().getConstraint()).isEqualTo("account_pkey");

    var batch = assertRoundTrips(DuplicateKeyException.class, () -> jdbc.batchUpdate(INSERT));
    assertThat(((BatchUpdateException) batch.getCause()).getNextException().getSQLState())
        .isEqualTo("23505");

    var grammar = assertRoundTrips(BadSqlGrammarException.class, () -> jdbc.execute("SELEC"));
    assertThat(grammar.getSQLException().getSQLState()).isEqualTo("42601");
    assertThat(grammar.getSql()).isEqualTo("SELEC");

    var empty =
        assertRoundTrips(
            EmptyResultDataAccessException.class,
            () -> jdbc.queryForObject("SELECT 1 WHERE false", Integer.class));
    assertThat(empty.getExpectedSize()).isEqualTo(1);
  }

  @Test
  void hibernateErrorsAndTheirSpringTranslationsKeepTheirCodes() {
    Configuration configuration = new Configuration().addAnnotatedClass(Account.class);
    configuration.getProperties().put("jakarta.persistence.nonJtaDataSource", dataSource);
    configuration.setProperty("jakarta.persistence.validation.mode", "none");
    SessionFactory sessions = closeAfterTest(configuration.buildSessionFactory());
    Runnable insertDuplicate = () -> sessions.inTransaction(s -> s.persist(new Account()));
    Runnable mergeStale = () -> sessions.inTransaction(s -> s.merge(new Account()));

    var duplicate = assertRoundTrips(ConstraintViolationException.class, insertDuplicate::run);
    assertThat(duplicate.getSQLState()).isEqualTo("23505");
    assertThat(duplicate.getConstraintName()).isEqualTo("account_pkey");
    assertThat(duplicate.getKind()).isEqualTo(ConstraintViolationException.ConstraintKind.UNIQUE);
    assertThat(assertRoundTrips(OptimisticLockException.class, mergeStale::run))
        .hasCauseInstanceOf(StaleObjectStateException.class);

    assertRoundTrips(DataIntegrityViolationException.class, () -> runTranslated(insertDuplicate));
    var stale =
        assertRoundTrips(
            ObjectOptimisticLockingFailureException.class, () -> runTranslated(mergeStale));
    assertThat(stale.getPersistentClassName()).isEqualTo(Account.class.getName());
    assertThat(stale.getIdentifier()).isEqualTo(1L);

    var byClass =
        assertRoundTrips(
            ObjectOptimisticLockingFailureException.class,
            () -> {
              throw new ObjectOptimisticLockingFailureException(Account.class, "a-1");
            });
    assertThat(byClass.getPersistentClass()).isEqualTo(Account.class);
  }

  /// Translates the exception of `operation` as a Spring repository does.
  private static void runTranslated(Runnable operation) {
    try {
      operation.run();
    } catch (RuntimeException e) {
      throw new HibernateJpaDialect().translateExceptionIfPossible(e);
    }
  }
}
