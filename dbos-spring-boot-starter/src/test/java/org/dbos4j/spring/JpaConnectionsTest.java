package org.dbos4j.spring;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import jakarta.persistence.EntityManagerFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.dbos4j.DBOS;
import org.dbos4j.Durable;
import org.dbos4j.Queue;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowNotFoundException;
import org.dbos4j.spring.JpaApplication.Payment;
import org.dbos4j.spring.JpaApplication.Payments;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.orm.jpa.support.OpenEntityManagerInViewInterceptor;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.context.request.ServletWebRequest;

/// Calls DBOS while JPA holds every connection of the application's pool.
@WithPostgres
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class JpaConnectionsTest {
  private static final int POOL_SIZE = 10;
  private static final int CALLER_COUNT = 12;

  static class Orders {
    private final CountDownLatch poolExhausted = new CountDownLatch(POOL_SIZE);
    @Autowired Payments payments;

    @Workflow
    public int countApprovals(int expectedCount) {
      int count = 0;
      while (count < expectedCount
          && Durable.recv("approval", String.class, Duration.ofMinutes(1)).isPresent()) {
        count++;
      }
      return count;
    }

    @Workflow
    public void ship() throws InterruptedException {
      pay();
    }

    @Step
    @Transactional
    public void pay() throws InterruptedException {
      payments.save(new Payment("shipped"));
      awaitOthers(poolExhausted);
      Durable.setEvent("state", "paid");
    }
  }

  private ConfigurableApplicationContext app;
  private DBOS dbos;
  private Orders orders;
  private Payments payments;

  @BeforeAll
  void start(TestDatabase database) {
    app = JpaApplication.start(Orders.class, database.url(), database.schema());
    app.getBean(JdbcTemplate.class).execute(JpaApplication.CREATE_TABLE);
    assertThat(app.getBean(HikariDataSource.class).getMaximumPoolSize()).isEqualTo(POOL_SIZE);
    dbos = app.getBean(DBOS.class);
    orders = app.getBean(Orders.class);
    payments = app.getBean(Payments.class);
  }

  @AfterAll
  void stop() {
    app.close();
  }

  @Test
  void openInViewRequestsThatQueryAndSendAllFinish() throws Exception {
    WorkflowHandle<Integer> approvals = dbos.start(() -> orders.countApprovals(CALLER_COUNT));
    var openInView = new OpenEntityManagerInViewInterceptor();
    openInView.setEntityManagerFactory(app.getBean(EntityManagerFactory.class));
    CountDownLatch poolExhausted = new CountDownLatch(POOL_SIZE);
    Callable<Void> handleRequest =
        () -> {
          var request = new ServletWebRequest(new MockHttpServletRequest());
          openInView.preHandle(request);
          try {
            payments.findByReference("any");
            awaitOthers(poolExhausted);
            dbos.send(approvals.id(), "approval", "yes");
          } finally {
            openInView.afterCompletion(request, null);
          }
          return null;
        };

    ExecutorService server = Executors.newVirtualThreadPerTaskExecutor();
    List<Future<Void>> responses =
        IntStream.range(0, CALLER_COUNT).mapToObj(_ -> server.submit(handleRequest)).toList();
    server.shutdown();

    for (Future<Void> response : responses) {
      assertThat(response).succeedsWithin(Duration.ofSeconds(25));
    }
    assertThat(approvals.result()).isEqualTo(CALLER_COUNT);
  }

  @Test
  void transactionalStepsThatSetEventsAllFinish() {
    Queue shipping = app.getBean("shipping", Queue.class);
    IntStream.range(0, CALLER_COUNT)
        .mapToObj(_ -> shipping.enqueue(() -> orders.ship()))
        .toList()
        .forEach(handle -> handle.result(Duration.ofSeconds(25)));

    assertThat(payments.findByReference("shipped")).hasSize(CALLER_COUNT);
  }

  @Test
  void startJoinsJpaTransaction() {
    TransactionTemplate transactions = app.getBean(TransactionTemplate.class);
    WorkflowHandle<Integer> committed =
        transactions.execute(_ -> dbos.start(() -> orders.countApprovals(0)));
    String rolledBackId =
        transactions.execute(status -> {
          status.setRollbackOnly();
          return dbos.start(() -> orders.countApprovals(0)).id();
        });

    assertThat(committed.result()).isZero();
    assertThatThrownBy(() -> dbos.handle(rolledBackId, Integer.class).result())
        .isInstanceOf(WorkflowNotFoundException.class);
  }

  private static void awaitOthers(CountDownLatch latch) throws InterruptedException {
    latch.countDown();
    assertThat(latch.await(25, SECONDS)).isTrue();
  }
}
