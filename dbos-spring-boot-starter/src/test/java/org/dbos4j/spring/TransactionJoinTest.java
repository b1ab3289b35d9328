package org.dbos4j.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import org.dbos4j.DBOS;
import org.dbos4j.Queue;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowNotFoundException;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.Test;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

@WithPostgres
class TransactionJoinTest {
  private static final String QUEUE_PROPERTY = "dbos.queues.mail=";

  static class Mailer {
    @Workflow
    public String sendMail() {
      return "sent";
    }
  }

  @Test
  void enqueueJoinsTransactionOfTheApplicationsDataSource(TestDatabase database) {
    try (HikariDataSource pool = TestContextBuilder.createPool(database.url(), database.schema())) {
      pool.setAutoCommit(false); // Such a pool rolls back what a callback leaves uncommitted.
      TestContextBuilder builder =
          TestContextBuilder.withoutUrl(database)
              .withDataSource(new TransactionAwareDataSourceProxy(pool));
      try (var app = builder.withProperties(QUEUE_PROPERTY).start(Mailer.class)) {
        assertJoins(app);

        runInTransaction(
            app,
            true,
            () ->
                TransactionSynchronizationManager.registerSynchronization(
                    createEnqueueCallbacks(app)));
        assertThat(getResult(app, "after commit")).isEqualTo("sent");
        assertThat(getResult(app, "after completion")).isEqualTo("sent");
      }
    }
  }

  @Test
  void enqueueJoinsTransactionWhenUrlIsTheSameDatabase(TestDatabase database) {
    TestContextBuilder builder =
        TestContextBuilder.withUrl(database)
            .withDataSource(TestContextBuilder.createPool(database.url(), database.schema()));
    try (var app = builder.withProperties(QUEUE_PROPERTY).start(Mailer.class)) {
      assertJoins(app);
    }
  }

  @Test
  void transactionOnAnotherDatabaseIsRejectedUnlessJoiningIsDisabled(TestDatabase database) {
    String otherDatabaseUrl = database.url().replaceFirst("(//[^/]*)/[^?]*", "$1/template1");
    TestContextBuilder joining =
        TestContextBuilder.withUrl(database)
            .withDataSource(TestContextBuilder.createPool(otherDatabaseUrl, "public"))
            .withProperties(QUEUE_PROPERTY);
    try (var app = joining.start(Mailer.class)) {
      assertThatThrownBy(() -> runInTransaction(app, true, () -> enqueue(app, "rejected")))
          .hasMessageContaining("dbos.join-transactions=false");
    }

    TestContextBuilder nonJoining =
        TestContextBuilder.withUrl(database)
            .withDataSource(TestContextBuilder.createPool(otherDatabaseUrl, "public"))
            .withProperties(QUEUE_PROPERTY);
    try (var app = nonJoining.withProperties("dbos.join-transactions=false").start(Mailer.class)) {
      runInTransaction(app, false, () -> enqueue(app, "independent"));
      assertThat(getResult(app, "independent")).isEqualTo("sent");
    }
  }

  private static void assertJoins(ApplicationContext app) {
    runInTransaction(app, true, () -> enqueue(app, "committed"));
    runInTransaction(
        app,
        false,
        () -> {
          enqueue(app, "rolled back");
          assertThat(app.getBean(Mailer.class).sendMail()).as("A direct call").isEqualTo("sent");
        });

    assertThat(getResult(app, "committed")).isEqualTo("sent");
    assertThatThrownBy(() -> getResult(app, "rolled back"))
        .isInstanceOf(WorkflowNotFoundException.class);
  }

  private static TransactionSynchronization createEnqueueCallbacks(ApplicationContext app) {
    return new TransactionSynchronization() {
      @Override
      public void afterCommit() {
        enqueue(app, "after commit");
      }

      @Override
      public void afterCompletion(int status) {
        enqueue(app, "after completion");
      }
    };
  }

  private static void runInTransaction(ApplicationContext app, boolean commit, Runnable action) {
    app.getBean(TransactionTemplate.class)
        .executeWithoutResult(transaction -> {
          action.run();
          if (!commit) {
            transaction.setRollbackOnly();
          }
        });
  }

  private static void enqueue(ApplicationContext app, String id) {
    Mailer mailer = app.getBean(Mailer.class);
    app.getBean(Queue.class).enqueue(() -> mailer.sendMail(), WorkflowOptions.id(id));
  }

  private static String getResult(ApplicationContext app, String id) {
    return app.getBean(DBOS.class).handle(id, String.class).result();
  }
}
