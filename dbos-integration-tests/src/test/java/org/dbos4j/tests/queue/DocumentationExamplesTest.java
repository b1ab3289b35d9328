package org.dbos4j.tests.queue;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.tests.support.Await.waitUntil;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.dbos4j.ClientConfig;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSClient;
import org.dbos4j.Durable;
import org.dbos4j.Queue;
import org.dbos4j.Recurring;
import org.dbos4j.Schedule;
import org.dbos4j.TransactionOptions;
import org.dbos4j.TransactionOptions.Isolation;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.WorkflowOptions.OnDuplicate;
import org.dbos4j.internal.jdbc.connect.ConnectionFactory;
import org.dbos4j.tests.support.NeedsSession;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// Runs the snippets that the docs on flow control, schedules, the client and transactions include.
@NeedsSession("The SQL of the examples resolves its tables through search_path")
class DocumentationExamplesTest extends TestCluster {
  static class Reports {
    final List<String> sent = new CopyOnWriteArrayList<>();

    // snippet: recurring
    @Workflow
    @Recurring(cron = "30 6 * * MON-FRI", zone = "Europe/Paris")
    public void morning(Instant fireTime) {
      send(fireTime, "everyone");
    }

    // end snippet

    @Workflow
    public void send(Instant tick, String tenant) {
      sent.add(tenant + " " + tick);
    }

    @Workflow
    public String build(String tenant) {
      return "report for " + tenant;
    }
  }

  static class Accounts {
    private final DataSource ledger;

    Accounts(DataSource ledger) {
      this.ledger = ledger;
    }

    @Workflow
    public void credit(String account, long cents) throws SQLException {
      // snippet: transactional-step
      Durable.transaction(
          "credit",
          connection -> {
            String sql = "UPDATE account SET cents = cents + ? WHERE name = ?";
            try (PreparedStatement update = connection.prepareStatement(sql)) {
              update.setLong(1, cents);
              update.setString(2, account);
              update.executeUpdate();
            }
          });
      // end snippet
    }

    @Workflow
    public long audit() throws SQLException {
      // snippet: transaction-elsewhere
      TransactionOptions options =
          TransactionOptions.defaults().dataSource(ledger).isolation(Isolation.SERIALIZABLE);
      long total = Durable.transaction("sum", Long.class, options, this::sumBalances);
      // end snippet
      return total;
    }

    private long sumBalances(Connection connection) throws SQLException {
      try (Statement statement = connection.createStatement();
          ResultSet row = statement.executeQuery("SELECT sum(cents) FROM account")) {
        row.next();
        return row.getLong(1);
      }
    }
  }

  private Reports reports;
  private Accounts accounts;
  private DataSource dataSource;
  private Queue queue;

  @BeforeEach
  void launchApplication() {
    migrateSchema();
    clock.advanceTo("2030-01-07T05:00:00Z");
    String url = database.url() + (database.url().contains("?") ? "&" : "?");
    url += "currentSchema=" + database.schema();
    dataSource = ConnectionFactory.of(url, null).getDataSource();
    dbos = closeAfterTest(new DBOS(newConfig().appName("shop").databaseUrl(url).build()));
    reports = dbos.register(Reports.class);
    accounts = dbos.register(Accounts.class, dataSource);
    // snippet: flow-limits
    Queue queue =
        dbos.queue("reports")
            .concurrency(20)
            .rate(100, Duration.ofMinutes(1))
            .keyConcurrency(2)
            .keyRate(10, Duration.ofMinutes(1))
            .register();
    // end snippet
    this.queue = queue;
    dbos.launch();
  }

  @Test
  void flowControlExamplesRun() {
    String tenant = "acme";
    // snippet: flow-key
    queue.enqueue(() -> reports.build(tenant), WorkflowOptions.defaults().key(tenant));
    // end snippet
    // snippet: flow-deduplicate
    WorkflowOptions deduplicated =
        WorkflowOptions.defaults().deduplicate(tenant, OnDuplicate.RETURN_EXISTING);
    WorkflowHandle<String> report = queue.enqueue(() -> reports.build(tenant), deduplicated);
    // end snippet
    // snippet: flow-debounce
    WorkflowOptions debounced =
        WorkflowOptions.defaults().debounce(tenant, Duration.ofSeconds(30), Duration.ofMinutes(5));
    queue.enqueue(() -> reports.build(tenant), debounced);
    // end snippet
    // snippet: flow-change
    queue.changeLimits(limits -> limits.concurrency(5));
    // end snippet
    assertThat(report.result()).isEqualTo("report for acme");
    assertThat(queue.limits().keyConcurrency()).isEqualTo(2);
  }

  @Test
  void scheduleExamplesRun() {
    // snippet: schedule-create
    Schedule weekly =
        Schedule.of("weekly-acme", "0 9 * * MON", "Reports.send")
            .zone("America/Chicago")
            .arguments("acme")
            .overlap(Schedule.Overlap.SKIP);
    dbos.schedules().create(weekly);
    // end snippet
    clock.advanceBy(ofHours(12));
    waitUntil("both schedules have run", () -> reports.sent.size() == 2);
    assertThat(reports.sent)
        .containsExactlyInAnyOrder("everyone 2030-01-07T05:30:00Z", "acme 2030-01-07T15:00:00Z");
  }

  @Test
  void clientExampleRuns() {
    ClientConfig config = database.clientConfig();
    List<String> results = new ArrayList<>();
    // snippet: client-enqueue
    try (DBOSClient client = new DBOSClient(config.toBuilder().appName("shop").build())) {
      WorkflowHandle<String> report =
          client.enqueue("reports", "Reports.build", String.class, "acme");
      results.add(report.result());
    }
    // end snippet
    assertThat(results).containsExactly("report for acme");
  }

  @Test
  void transactionExamplesRun() throws SQLException {
    sql.execute("CREATE TABLE account (name text, cents bigint)");
    // snippet: enqueue-in-transaction
    try (Connection connection = dataSource.getConnection()) {
      connection.setAutoCommit(false);
      openAccount(connection, "acme");
      queue.enqueue(
          () -> accounts.credit("acme", 500),
          WorkflowOptions.id("bonus-acme").connection(connection));
      connection.commit();
    }
    // end snippet
    dbos.handle("bonus-acme", Void.class).result();
    assertThat(accounts.audit()).isEqualTo(500);
  }

  private static void openAccount(Connection connection, String name) throws SQLException {
    try (var insert = connection.prepareStatement("INSERT INTO account VALUES (?, 0)")) {
      insert.setString(1, name);
      insert.executeUpdate();
    }
  }
}
