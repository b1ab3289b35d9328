package org.dbos4j.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.dbos4j.DBOS;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionTimedOutException;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

@WithPostgres
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TransactionalStepsTest {
  enum CallPath {
    THIS,
    PROXY,
    ANOTHER_STEP,
    REGISTERED_BEAN,
    INTERFACE_PROXY
  }

  interface EntryWriter<T> {
    @Step(maxAttempts = 2, delayMillis = 1)
    void write(T failureMode);
  }

  static class JdbcEntryWriter implements EntryWriter<String> {
    private final AtomicInteger attempts = new AtomicInteger();
    @Autowired JdbcTemplate jdbc;

    @Override
    @Transactional
    public void write(String failureMode) {
      int attempt = 1 + attempts.getAndIncrement() % 2;
      jdbc.update("INSERT INTO entry VALUES (?)", attempt);
      if (attempt == 1 && failureMode.equals("throw")) {
        throw new IllegalStateException("After the insert");
      } else if (attempt == 1 && failureMode.equals("callback")) {
        TransactionSynchronizationManager.registerSynchronization(
            new TransactionSynchronization() {
              @Override
              public void beforeCommit(boolean readOnly) {
                throw new TransactionTimedOutException("In a callback");
              }
            });
      } else if (attempt == 1) {
        jdbc.update("INSERT INTO entry VALUES (1)"); // The deferred constraint fails at commit.
      }
    }
  }

  static class RegisteredWriter extends JdbcEntryWriter {}

  static class Shop extends JdbcEntryWriter {
    @Autowired JdbcEntryWriter jdbcEntryWriter;
    @Autowired JdbcEntryWriter registered;
    @Autowired EntryWriter<String> behindInterface;

    @Step(maxAttempts = 2, delayMillis = 1)
    public void writeFromStep(String failureMode) {
      write(failureMode);
    }

    @Workflow
    public void sell(CallPath callPath, String failureMode) {
      switch (callPath) {
        case THIS -> write(failureMode);
        case PROXY -> jdbcEntryWriter.write(failureMode);
        case ANOTHER_STEP -> writeFromStep(failureMode);
        case REGISTERED_BEAN -> registered.write(failureMode);
        case INTERFACE_PROXY -> behindInterface.write(failureMode);
      }
    }
  }

  static class WriterConfiguration {
    @Bean
    RegisteredWriter registered(DBOS dbos) {
      return dbos.register(RegisteredWriter.class);
    }

    @Bean
    @SuppressWarnings("unchecked")
    EntryWriter<String> behindInterface(
        DBOS dbos, JdbcTemplate jdbc, TransactionInterceptor transactions) {
      JdbcEntryWriter target = dbos.register(JdbcEntryWriter.class);
      target.jdbc = jdbc;
      ProxyFactory proxy = new ProxyFactory(target);
      proxy.addAdvice(transactions);
      return (EntryWriter<String>) proxy.getProxy();
    }
  }

  private ConfigurableApplicationContext app;
  private JdbcTemplate jdbc;

  @BeforeAll
  void start(TestDatabase database) {
    app =
        TestContextBuilder.withoutUrl(database)
            .withDataSource(TestContextBuilder.createPool(database.url(), database.schema()))
            .start(JdbcEntryWriter.class, Shop.class, WriterConfiguration.class);
    jdbc = app.getBean(JdbcTemplate.class);
    jdbc.execute("CREATE TABLE entry (attempt int UNIQUE DEFERRABLE INITIALLY DEFERRED)");
  }

  @AfterAll
  void stop() {
    app.close();
  }

  @ParameterizedTest
  @EnumSource
  void failedAttemptIsRolledBack(CallPath callPath) {
    assertThat(runAndListEntries(callPath, "throw")).containsExactly(2);
  }

  @ParameterizedTest
  @EnumSource
  void failedCommitIsNotCheckpointedAsSuccess(CallPath callPath) {
    assertThat(runAndListEntries(callPath, "commit")).containsExactly(2);
  }

  @Test
  void transactionExceptionBeforeCommitRollsBack() {
    assertThat(runAndListEntries(CallPath.THIS, "callback")).containsExactly(2);
  }

  private List<Integer> runAndListEntries(CallPath callPath, String failureMode) {
    jdbc.execute("DELETE FROM entry");
    app.getBean(Shop.class).sell(callPath, failureMode);
    return jdbc.queryForList("SELECT attempt FROM entry", Integer.class);
  }

  /// Like a manager for a message broker or JTA, it binds no JDBC connection.
  static class NonJdbcTransactionManager extends AbstractPlatformTransactionManager {
    private static final long serialVersionUID = 1;

    @Override
    protected Object doGetTransaction() {
      return new Object();
    }

    @Override
    protected void doBegin(Object transaction, TransactionDefinition definition) {}

    @Override
    protected void doCommit(DefaultTransactionStatus status) {}

    @Override
    protected void doRollback(DefaultTransactionStatus status) {}
  }

  static class Publisher {
    @Step
    @Transactional("nonJdbcTransactionManager")
    public String publish() {
      return "published";
    }

    @Step
    @Transactional("transactionManager")
    public void save() {}

    @Step
    @Transactional(transactionManager = "transactionManager", readOnly = true)
    public String read() {
      return "read";
    }

    @Workflow
    public String run() {
      save();
      return read() + " and " + publish();
    }
  }

  @Test
  void startupNamesTheStepsThatRunAtLeastOnce(TestDatabase database) {
    try (CapturedLog log = new CapturedLog(StepTransactionResolver.class);
        var context =
            TestContextBuilder.withUrl(database)
                .withProperties("dbos.app-name=publisher")
                .withDataSource(TestContextBuilder.createPool(database.url(), database.schema()))
                .start(Publisher.class, NonJdbcTransactionManager.class)) {
      assertThat(log.getMessages())
          .singleElement()
          .asString()
          .contains("Publisher.publish", "at least once");
      assertThat(context.getBean(Publisher.class).run()).isEqualTo("read and published");
      assertThat(log.getMessages()).hasSize(1);
    }
  }

  @Test
  void roleWithoutPrivilegesRunsStepsAtLeastOnce(TestDatabase database) {
    HikariDataSource pool = TestContextBuilder.createPool(database.url(), database.schema());
    pool.setConnectionInitSql("SET ROLE pg_read_all_data");
    try (CapturedLog log = new CapturedLog(StepTransactionResolver.class);
        var context =
            TestContextBuilder.withUrl(database)
                .withProperties("dbos.app-name=publisher")
                .withDataSource(pool)
                .start(Publisher.class, NonJdbcTransactionManager.class)) {
      assertThat(log.getMessages())
          .anyMatch(message -> message.contains("Publisher.save") && message.contains("grant"));
      assertThat(context.getBean(Publisher.class).run()).isEqualTo("read and published");
    }
  }

  @Transactional
  static class TransactionalWorkflow {
    @Workflow
    public void sell() {}
  }

  @Test
  void transactionalWorkflowIsRejected(TestDatabase database) {
    TestContextBuilder builder =
        TestContextBuilder.withUrl(database)
            .withDataSource(TestContextBuilder.createPool(database.url(), database.schema()));
    assertThatThrownBy(() -> builder.start(TransactionalWorkflow.class))
        .rootCause()
        .hasMessageContainingAll("'transactionalWorkflow'", "sell", "Move @Transactional");
  }
}
