package org.dbos4j.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import org.dbos4j.DBOSClient;
import org.dbos4j.WorkflowFilter;
import org.junit.jupiter.api.Test;

class TestAppTest {
  private Orders orders;

  @Test
  void schemaIsReusedOnlyIfPreviousTestLeftNoObjects() throws SQLException {
    try (SchemaPool pool = new SchemaPool()) {
      TestApp first = new TestApp(pool);
      first.launch(dbos -> orders = dbos.register(Orders.class, new ArrayList<String>()));
      var _ = first.finish(first.dbos().start(() -> orders.place("tea")).id());
      Instant skippedTo = first.dbos().now();
      first.close();

      TestApp second = new TestApp(pool);
      assertThatThrownBy(second::dbos).hasMessageContaining("call launch");
      second.configure(config -> config.appName("shop").schema("production"));
      second.launch(_ -> {});
      assertThat(second.dbos().config().appName()).isEqualTo("shop");
      assertThat(second.dbos().config().schema()).isEqualTo(first.database().schema());
      assertThat(second.dbos().now()).isBefore(skippedTo.minus(Duration.ofDays(2)));
      try (DBOSClient client = new DBOSClient(second.database().clientConfig());
          Statement statement = second.database().connect().createStatement()) {
        assertThat(client.workflows().count(WorkflowFilter.all())).isZero();
        statement.execute("CREATE TABLE mine (n int)");
      }
      second.crashBefore("mistyped");
      assertThatThrownBy(second::close)
          .isInstanceOf(AssertionError.class)
          .hasMessageContaining("The crash before step 'mistyped' was not injected");

      TestApp third = new TestApp(pool);
      assertThat(third.database().schema()).isNotEqualTo(first.database().schema());
      third.close();
    }
  }
}
