package org.dbos4j.spring;

import module java.base;

import java.sql.SQLException;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.dbos4j.DBOS;
import org.dbos4j.Durable;
import org.dbos4j.Step;
import org.dbos4j.TransactionOptions;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.spring.JpaApplication.Payment;
import org.dbos4j.spring.JpaApplication.Payments;
import org.springframework.aop.Advisor;
import org.springframework.aop.support.NameMatchMethodPointcutAdvisor;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/// Workflows that save one payment with JPA. Its main method is the JVM that a test kills.
class Cashier {
  /// The database that holds the entities.
  enum Location {
    SYSTEM_DATABASE,
    OTHER_DATABASE;

    ConfigurableApplicationContext startApplication(String systemUrl, String schema) {
      return JpaApplication.start(
          Cashier.class,
          this == SYSTEM_DATABASE ? systemUrl : getOtherUrl(systemUrl, schema),
          schema,
          "--dbos.database-url=" + (this == SYSTEM_DATABASE ? "" : systemUrl),
          "--dbos.app-name=" + name().toLowerCase(Locale.ROOT),
          "--dbos.lease-duration=2s",
          "--spring.datasource.hikari.minimum-idle=0");
    }
  }

  enum CommitPoint {
    AFTER_COMMIT,
    BEFORE_CHECKPOINT,
    BEFORE_COMMIT
  }

  /// What the step does after it has saved the payment.
  interface Fault {
    void inject(Payment payment, int runNumber) throws Exception;
  }

  static final String PAUSED = "Paused";

  private final Map<String, Fault> faults = new ConcurrentHashMap<>();
  private final Map<String, Integer> runCounts = new ConcurrentHashMap<>();
  @Autowired private Payments payments;
  @Autowired private JdbcTemplate jdbc;
  @Autowired private DataSource dataSource;

  /// Starts a workflow for each location and commit point, and pauses it there for a minute.
  public static void main(String[] arguments) throws InterruptedException {
    Map<Location, ConfigurableApplicationContext> apps = new EnumMap<>(Location.class);
    for (Location location : Location.values()) {
      apps.put(location, location.startApplication(arguments[0], arguments[1]));
    }
    for (CommitPoint point : CommitPoint.values()) {
      for (Location location : Location.values()) {
        Cashier cashier = apps.get(location).getBean(Cashier.class);
        String reference = location + " " + point;
        CountDownLatch paused = new CountDownLatch(1);
        cashier.setFault(
            reference,
            (_, _) ->
                runAt(
                    point,
                    () -> {
                      paused.countDown();
                      new CompletableFuture<Void>()
                          .completeOnTimeout(null, 1, TimeUnit.MINUTES)
                          .join();
                    }));
        apps.get(location)
            .getBean(DBOS.class)
            .start(() -> cashier.pay(reference), WorkflowOptions.id(reference));
        if (!paused.await(30, TimeUnit.SECONDS)) {
          Runtime.getRuntime().halt(1);
        }
      }
    }
    System.out.println(PAUSED);
    Thread.sleep(Duration.ofSeconds(30));
    Runtime.getRuntime().halt(1);
  }

  /// The URL of the database that is named like the test's schema.
  static String getOtherUrl(String systemUrl, String schema) {
    return systemUrl.replaceFirst("(//[^/]*)/[^?]*", "$1/" + schema);
  }

  static void runAt(CommitPoint point, Runnable action) {
    TransactionSynchronizationManager.registerSynchronization(
        new TransactionSynchronization() {
          @Override
          public void beforeCommit(boolean readOnly) {
            runIfAt(CommitPoint.BEFORE_CHECKPOINT);
          }

          @Override
          public void beforeCompletion() {
            runIfAt(CommitPoint.BEFORE_COMMIT);
          }

          @Override
          public void afterCommit() {
            runIfAt(CommitPoint.AFTER_COMMIT);
          }

          private void runIfAt(CommitPoint current) {
            if (current == point) {
              action.run();
            }
          }
        });
  }

  public void setFault(String reference, Fault fault) {
    faults.put(reference, fault);
  }

  public int getRunCount(String reference) {
    return runCounts.getOrDefault(reference, 0);
  }

  private UUID savePayment(String reference) throws Exception {
    Payment payment = payments.save(new Payment(reference));
    payments.count(); // Flushes the insert.
    faults
        .getOrDefault(reference, (_, _) -> {})
        .inject(payment, runCounts.merge(reference, 1, Integer::sum));
    return payment.id;
  }

  @Workflow
  public UUID pay(String reference) throws Exception {
    return save(reference);
  }

  @Step
  @Transactional
  public UUID save(String reference) throws Exception {
    return savePayment(reference);
  }

  @Workflow
  public UUID payWithRetry(String reference) throws Exception {
    return saveWithRetry(reference);
  }

  @Step(maxAttempts = 2, delayMillis = 1)
  @Transactional(isolation = Isolation.SERIALIZABLE)
  public UUID saveWithRetry(String reference) throws Exception {
    return savePayment(reference);
  }

  @Workflow
  public UUID payWithTimeout(String reference) throws Exception {
    return saveWithTimeout(reference);
  }

  @Step(timeoutMillis = 1000)
  @Transactional
  public UUID saveWithTimeout(String reference) throws Exception {
    return savePayment(reference);
  }

  @Workflow
  public UUID payWithAdvice(String reference) throws Exception {
    return saveWithAdvice(reference);
  }

  @Step
  @Transactional
  public UUID saveWithAdvice(String reference) throws Exception {
    return savePayment(reference);
  }

  /// Surrounds the transaction, and throws after it has committed.
  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  static Advisor failingAdvisor() {
    MethodInterceptor advice =
        invocation -> {
          invocation.proceed();
          throw new IllegalStateException("The advice failed");
        };
    NameMatchMethodPointcutAdvisor advisor = new NameMatchMethodPointcutAdvisor(advice);
    advisor.setMappedName("saveWithAdvice");
    advisor.setOrder(0);
    return advisor;
  }

  @Workflow
  public String payTwiceInOneStep(String reference) throws Exception {
    return saveTwice(reference);
  }

  @Step
  public String saveTwice(String reference) throws Exception {
    save(reference);
    save(reference);
    return "both saved";
  }

  @Workflow
  public void useRepositoryInDurableTransaction(String reference) throws SQLException {
    Durable.transaction("save", _ -> payments.save(new Payment(reference)));
  }

  @Workflow
  public void useJdbcInDurableTransaction(String reference, boolean setDataSource, boolean fail)
      throws SQLException {
    TransactionOptions defaults = TransactionOptions.defaults();
    Durable.transaction(
        "save",
        Integer.class,
        setDataSource ? defaults.dataSource(dataSource) : defaults,
        _ -> {
          int rowCount =
              jdbc.update("INSERT INTO payment VALUES (gen_random_uuid(), ?)", reference);
          if (fail) {
            throw new SQLException("Declined", "P0001");
          }
          return rowCount;
        });
  }
}
