package org.dbos4j.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import module java.base;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.dbos4j.ClientConfig;
import org.dbos4j.DBOS;
import org.dbos4j.Durable;
import org.dbos4j.StepTimeoutException;
import org.dbos4j.spring.Cashier.CommitPoint;
import org.dbos4j.spring.Cashier.Location;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/// Injects faults around the commit of a step that writes with Hibernate.
@WithPostgres
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class JpaExactlyOnceTest {
  private final Map<Location, ConfigurableApplicationContext> apps = new EnumMap<>(Location.class);
  private TestDatabase database;

  @BeforeAll
  void start(TestDatabase testDatabase) throws SQLException {
    database = testDatabase;
    execute("CREATE DATABASE " + database.schema());
    for (Location location : Location.values()) {
      apps.put(location, location.startApplication(database.url(), database.schema()));
      getJdbc(location).execute("CREATE SCHEMA IF NOT EXISTS " + database.schema());
      getJdbc(location).execute(JpaApplication.CREATE_TABLE);
      getJdbc(location).execute("CREATE TABLE tag (id int UNIQUE DEFERRABLE INITIALLY DEFERRED)");
    }
  }

  @AfterAll
  void stop() throws SQLException {
    apps.values().forEach(ConfigurableApplicationContext::close);
    execute("DROP DATABASE " + database.schema() + " WITH (FORCE)");
  }

  @Test
  void killedJvmLeavesOneRowAtEveryCommitPoint() throws Exception {
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "--class-path=" + System.getProperty("java.class.path"),
                Cashier.class.getName(),
                database.url(),
                database.schema())
            .redirectErrorStream(true)
            .start();
    try {
      List<String> output = new ArrayList<>();
      assertThat(child.inputReader().lines().peek(output::add).anyMatch(Cashier.PAUSED::equals))
          .as(() -> String.join("\n", output))
          .isTrue();
    } finally {
      child.destroyForcibly().waitFor();
    }

    for (Location location : Location.values()) {
      for (CommitPoint point : CommitPoint.values()) {
        String reference = location + " " + point;
        UUID result = apps.get(location).getBean(DBOS.class).handle(reference, UUID.class).result();
        assertThat(findPayments(location, reference)).as(reference).containsExactly(result);
        assertThat(getCashier(location).getRunCount(reference))
            .as("Runs after the crash at %s", reference)
            .isEqualTo(point == CommitPoint.AFTER_COMMIT ? 0 : 1);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void failedFlushIsAFailedAttempt(Location location) throws Exception {
    Cashier cashier = getCashier(location);
    cashier.setFault("flush", (payment, _) -> payment.reference = "invalid");

    assertThatThrownBy(() -> cashier.payWithRetry("flush")).hasMessageContaining("check");
    assertThat(cashier.getRunCount("flush")).isEqualTo(2);
    assertThat(findPayments(location, "flush")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void failedDeferredConstraintIsAFailedAttempt(Location location) {
    Cashier cashier = getCashier(location);
    cashier.setFault(
        "deferred", (_, _) -> getJdbc(location).execute("INSERT INTO tag VALUES (1), (1)"));

    assertThatThrownBy(() -> cashier.payWithRetry("deferred")).hasStackTraceContaining("tag_id");
    assertThat(cashier.getRunCount("deferred")).isEqualTo(2);
    assertThat(findPayments(location, "deferred")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void errorAfterTheCommitDoesNotRepeatTheStep(Location location) throws Exception {
    Cashier cashier = getCashier(location);
    cashier.setFault(
        "callback",
        (_, _) ->
            Cashier.runAt(
                CommitPoint.AFTER_COMMIT,
                () -> {
                  throw new IllegalStateException("The callback failed");
                }));

    UUID result = cashier.payWithRetry("callback");
    assertThat(findPayments(location, "callback")).containsExactly(result);
    assertThat(cashier.getRunCount("callback")).isOne();
  }

  @Test
  void permanentErrorOfAnotherDatabaseIsAFailedAttempt() throws Exception {
    Location location = Location.OTHER_DATABASE;
    getCashier(location).pay("creates the table");
    String alterTable = "ALTER TABLE " + database.schema() + ".transaction_result ";
    getJdbc(location).execute(alterTable + "ADD CONSTRAINT rejects CHECK (false) NOT VALID");
    try {
      assertThatThrownBy(() -> getCashier(location).pay("rejected"))
          .hasMessageContaining("rejects");
    } finally {
      getJdbc(location).execute(alterTable + "DROP CONSTRAINT rejects");
    }
  }

  @ParameterizedTest
  @EnumSource
  void outerAdviceCannotFailACommittedStep(Location location) throws Exception {
    UUID result = getCashier(location).payWithAdvice("advice");
    assertThat(findPayments(location, "advice")).containsExactly(result);
  }

  @ParameterizedTest
  @EnumSource
  void connectionLostAtTheCommitConsumesNoAttempt(Location location) throws Exception {
    Cashier cashier = getCashier(location);
    cashier.setFault(
        "lost",
        (_, runNumber) -> {
          Integer pid = getJdbc(location).queryForObject("SELECT pg_backend_pid()", Integer.class);
          if (runNumber == 1) {
            Cashier.runAt(CommitPoint.BEFORE_COMMIT, () -> terminateBackend(pid));
          }
        });

    UUID result = cashier.pay("lost");
    assertThat(findPayments(location, "lost")).containsExactly(result);
    assertThat(cashier.getRunCount("lost")).isEqualTo(2);
  }

  @ParameterizedTest
  @EnumSource
  void checkedExceptionCommitsAndIsRetried(Location location) throws Exception {
    Cashier cashier = getCashier(location);
    cashier.setFault(
        "checked",
        (_, runNumber) -> {
          Durable.setEvent("run", runNumber);
          if (runNumber == 1) {
            throw new IOException("Declined");
          }
        });

    UUID result = cashier.payWithRetry("checked");
    assertThat(findPayments(location, "checked")).hasSize(2).contains(result);
    if (location == Location.SYSTEM_DATABASE) {
      String sameTransactionSql =
          "SELECT mark FROM step s JOIN payment p ON s.xmin = p.xmin AND reference = 'checked'";
      assertThat(getJdbc(location).queryForList(sameTransactionSql, String.class))
          .containsExactlyInAnyOrder("RETRY", "SUCCESS");
    }
  }

  @Test
  void timeoutRollsBackUnlessTheCommitHasBegun() throws Exception {
    Location location = Location.SYSTEM_DATABASE;
    Cashier cashier = getCashier(location);
    cashier.pay("warm-up");
    CompletableFuture<Void> timedOut = new CompletableFuture<>();
    CompletableFuture<Integer> completion = new CompletableFuture<>();
    CompletableFuture<Void> committed = new CompletableFuture<>();
    cashier.setFault(
        "slow commit",
        (_, _) ->
            Cashier.runAt(
                CommitPoint.AFTER_COMMIT,
                () -> {
                  committed.complete(null);
                  completion.join();
                }));
    cashier.setFault(
        "slow code",
        (_, _) -> {
          TransactionSynchronizationManager.registerSynchronization(
              new TransactionSynchronization() {
                @Override
                public void afterCompletion(int status) {
                  completion.complete(status);
                }
              });
          timedOut.join();
          Thread.interrupted();
        });

    var slowCommit =
        apps.get(location).getBean(DBOS.class).start(() -> cashier.payWithTimeout("slow commit"));
    committed.get(30, TimeUnit.SECONDS);
    assertThatThrownBy(() -> cashier.payWithTimeout("slow code"))
        .isInstanceOf(StepTimeoutException.class);
    timedOut.complete(null);

    assertThat(completion.join()).isEqualTo(TransactionSynchronization.STATUS_ROLLED_BACK);
    assertThat(findPayments(location, "slow code")).isEmpty();
    assertThat(findPayments(location, "slow commit")).containsExactly(slowCommit.result());
  }

  @ParameterizedTest
  @EnumSource
  void commitBySqlIsNotMistakenForSuccess(Location location) {
    Cashier cashier = getCashier(location);
    cashier.setFault(
        "manual",
        (_, _) -> {
          getJdbc(location).execute("COMMIT");
          throw new IllegalStateException("Declined");
        });

    assertThatThrownBy(() -> cashier.payWithRetry("manual")).hasMessage("Declined");
    assertThat(cashier.getRunCount("manual")).isEqualTo(2);
  }

  @Test
  void unfinishedStepLocksItsKeyOnAnotherDatabase() throws Exception {
    Location location = Location.OTHER_DATABASE;
    getCashier(location).pay("creates the table");
    String sql =
        """
        SET lock_timeout = '10ms';
        INSERT INTO transaction_result VALUES ('%s', null, '', 0, 0, 0, now()) ON CONFLICT DO NOTHING
        """;
    getCashier(location)
        .setFault(
            "locked",
            (_, _) -> {
              String url = Cashier.getOtherUrl(database.url(), database.schema());
              try (Connection concurrent = ClientConfig.of(url).connect()) {
                concurrent.setSchema(database.schema());
                assertThatThrownBy(() ->
                        concurrent
                            .createStatement()
                            .execute(sql.formatted(Durable.idempotencyKey())))
                    .extracting("SQLState")
                    .isEqualTo("55P03"); // lock_not_available
              }
            });

    UUID result = getCashier(location).pay("locked");
    assertThat(findPayments(location, "locked")).containsExactly(result);
  }

  @ParameterizedTest
  @EnumSource
  void nestedStepDoesNotCheckpointItsCaller(Location location) throws Exception {
    assertThat(getCashier(location).payTwiceInOneStep("nested")).isEqualTo("both saved");
    assertThat(findPayments(location, "nested")).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource
  void repositoryInDurableTransactionIsRejected(Location location) {
    assertThatThrownBy(() -> getCashier(location).useRepositoryInDurableTransaction("repository"))
        .hasMessageContainingAll("SimpleJpaRepository.save", "@Step @Transactional");
    assertThat(findPayments(location, "repository")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void jdbcTemplateJoinsDurableTransaction(Location location) throws SQLException {
    Cashier cashier = getCashier(location);
    boolean setDataSource = location == Location.OTHER_DATABASE;
    assertThatThrownBy(() -> cashier.useJdbcInDurableTransaction("jdbc", setDataSource, true))
        .hasMessageContaining("Declined");
    assertThat(findPayments(location, "jdbc")).isEmpty();

    cashier.useJdbcInDurableTransaction("jdbc", setDataSource, false);
    assertThat(findPayments(location, "jdbc")).hasSize(1);
  }

  @Test
  void jdbcTemplateOnAnotherDatabaseIsRejectedInDurableTransaction() {
    Cashier cashier = getCashier(Location.OTHER_DATABASE);
    assertThatThrownBy(() -> cashier.useJdbcInDurableTransaction("elsewhere", false, false))
        .hasMessageContaining("cannot use another DataSource");
    assertThat(findPayments(Location.OTHER_DATABASE, "elsewhere")).isEmpty();
  }

  private Cashier getCashier(Location location) {
    return apps.get(location).getBean(Cashier.class);
  }

  private JdbcTemplate getJdbc(Location location) {
    return apps.get(location).getBean(JdbcTemplate.class);
  }

  private List<UUID> findPayments(Location location, String reference) {
    return getJdbc(location)
        .queryForList("SELECT id FROM payment WHERE reference = ?", UUID.class, reference);
  }

  private void terminateBackend(Integer pid) {
    try {
      execute("SELECT pg_terminate_backend(" + pid + ", 10000)");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = database.connect().createStatement()) {
      statement.execute(sql);
    }
  }
}
