package org.dbos4j.tests.execution;

import static org.assertj.core.api.Assertions.assertThat;

import module java.base;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.dbos4j.Action;
import org.dbos4j.Durable;
import org.dbos4j.Step;
import org.dbos4j.TypeToken;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.Jobs;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

/// Passes values from Postgres, its driver and annotated classes through real workflows.
/// `@Metadata` makes its lambdas look like those that Kotlin compiles.
@kotlin.Metadata
class StoredValuesTest extends TestCluster {
  private static final TypeToken<Map<String, Object>> ROW = new TypeToken<>() {};

  record Invoice(
      @JsonProperty(access = JsonProperty.Access.WRITE_ONLY) String cardToken,
      @JsonProperty(access = JsonProperty.Access.READ_ONLY) long cents) {}

  static final class Approved {
    static final Approved INSTANCE = new Approved();

    private Approved() {}
  }

  static class Flows extends Jobs {
    Flows(EventLog eventLog) {
      super(eventLog);
    }

    @Step
    Approved decide() {
      return Approved.INSTANCE;
    }

    @Workflow
    List<Object> pay(Invoice invoice) {
      Approved decision = decide();
      Map<String, Object> row = Durable.recv("row", ROW, LONG_DURATION).orElseThrow();
      return List.of(invoice.cardToken(), invoice.cents(), decision == Approved.INSTANCE, row);
    }

    @Workflow
    void decideAsync() {
      Action<?> action = this::decide;
      Durable.async(action).result();
    }

    @Workflow
    int getLength(String text) {
      return text.length();
    }

    @Workflow
    String formatTimes(Instant at, LocalDateTime local, OffsetTime time, Duration delay) {
      return at + " " + local + " " + time + " " + delay;
    }
  }

  @Test
  void valuesAreEqualAfterAReplay() throws SQLException {
    Flows flows = launch(Flows.class).flows();
    dbos.start(() -> flows.pay(new Invoice("tok_1", 1999)), WorkflowOptions.id("pay"));
    waitForReceiveOrSleep("pay");
    restart(Flows.class);
    Map<String, Object> row = queryRow();
    dbos.send("pay", "row", row);
    assertThat(dbos.handle("pay", Object.class).result())
        .isEqualTo(List.of("tok_1", 1999L, true, row));
  }

  @Test
  void sqlFunctionAcceptsTimesAsPostgresPrintsThem() {
    launch(Flows.class);
    String workflowId =
        sql.queryString(
            """
            SELECT enqueue('work', 'Flows.formatTimes', jsonb_build_array(
              timestamptz '2027-01-08 10:00:00Z'::text, timestamp '2027-01-08 10:00:00'::text,
              timetz '10:00:00+02', interval '26 hours 1 day'))
            """);
    assertThat(dbos.handle(workflowId, String.class).result())
        .isEqualTo("2027-01-08T10:00:00Z 2027-01-08T10:00 10:00+02:00 PT50H");
  }

  @Test
  void resultThatAKotlinLambdaDiscardedIsRejected() {
    Flows flows = launch(Flows.class).flows();
    Action<?> action = () -> flows.getLength("abc");
    WorkflowHandle<Void> handle = dbos.start(action);
    assertRejected(handle::result, "Flows.getLength", "Call<T, Exception>");
    assertRejected(flows::decideAsync, "decide returns", "Call<T, Exception>");
    assertThat(dbos.handle(handle.id(), int.class).result()).isEqualTo(3);
  }

  private Map<String, Object> queryRow() throws SQLException {
    String query =
        """
        SELECT 5::bigint AS count, 19.90 AS amount, 0.1::real AS rate, gen_random_uuid() AS id,
          now() AS at, current_date AS day, time '10:00:00.123' AS time, NULL AS note
        """;
    try (var connection = database.connect();
        ResultSet result = connection.createStatement().executeQuery(query)) {
      assertThat(result.next()).isTrue();
      Map<String, Object> row = new LinkedHashMap<>();
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        row.put(result.getMetaData().getColumnLabel(column), result.getObject(column));
      }
      return row;
    }
  }
}
