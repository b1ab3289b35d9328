package org.dbos4j.tests.execution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowOptions.defaults;
import static org.dbos4j.WorkflowOptions.id;

import java.lang.reflect.Type;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import javax.sql.DataSource;
import org.dbos4j.ClientConfig;
import org.dbos4j.DBOSClient;
import org.dbos4j.Durable;
import org.dbos4j.Schedule;
import org.dbos4j.Serializer;
import org.dbos4j.Step;
import org.dbos4j.TransactionOptions;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.tests.support.CommitInterceptor;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.Jobs;
import org.dbos4j.tests.support.Node;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

/// Stores every kind of value with a serializer whose output is not JSON.
class CustomSerializerTest extends TestCluster {
  static final class Base64Serializer implements Serializer {
    @Override
    public String name() {
      return "base64";
    }

    @Override
    public String serialize(Object value, Type type) {
      String json = Serializer.json().serialize(value, type);
      return "[\0" + Base64.getEncoder().encodeToString(json.getBytes(UTF_8));
    }

    @Override
    public Object deserialize(String text, Type type) {
      byte[] json = Base64.getDecoder().decode(text.substring(2));
      return Serializer.json().deserialize(new String(json, UTF_8), type);
    }
  }

  record Note(String text) {
    Note append(String suffix) {
      return new Note(text + " " + suffix);
    }
  }

  static class AllFeatures extends Jobs {
    /// Static, because recovery starts before a test can access the registered instance.
    static volatile TransactionOptions externalOptions;

    AllFeatures(EventLog eventLog) {
      super(eventLog);
    }

    @Step
    Note appendStep(Note note) {
      return note.append("step");
    }

    @Workflow
    Note child(Note note, boolean shouldContinue) {
      return shouldContinue
          ? Durable.continueAsNew(() -> child(note.append("child"), false))
          : note;
    }

    @Workflow
    Note useAllFeatures(Note input) throws SQLException {
      Note stepResult = child(appendStep(input), true);
      Note asyncResult = Durable.async(() -> appendStep(stepResult)).result();
      Note systemResult =
          Durable.transaction("system", Note.class, _ -> asyncResult.append("system"));
      Note externalResult =
          Durable.transaction(
              "external", Note.class, externalOptions, _ -> systemResult.append("external"));
      assertThatThrownBy(this::fail).hasMessage("no luck");
      assertThat(List.of(Durable.now(), Durable.randomUUID(), Durable.patch("p"))).contains(true);
      Durable.send(Durable.workflowId(), "own", externalResult);
      Note selfMessage = Durable.recv("own", Note.class, LONG_DURATION).orElseThrow();
      Durable.writeStream("stream", selfMessage);
      Durable.setEvent("event", selfMessage);
      Note attached = Durable.recv("topic", Note.class, LONG_DURATION).orElseThrow();
      Note sent = Durable.recv("topic", Note.class, LONG_DURATION).orElseThrow();
      return selfMessage.append(attached.text()).append(sent.text());
    }
  }

  private static final Serializer BASE64 = new Base64Serializer();

  @Test
  void everyStoredValueIsReadableAfterRestart() {
    Node<AllFeatures> first = launchAllFeatures();
    DBOSClient client = createBase64Client();
    WorkflowOptions options = id("all").message("topic", new Note("attached"));
    var handle =
        client.enqueue(
            options, "work", "AllFeatures.useAllFeatures", Note.class, new Note("secret"));
    Note partialResult = new Note("secret step child step system external");
    assertThat(client.getEvent("all", "event", Note.class, ofSeconds(60))).contains(partialResult);
    first.stop();
    launchAllFeatures();
    client.send("all", "topic", new Note("sent"));
    Note expectedResult = partialResult.append("attached sent");
    assertThat(handle.result()).isEqualTo(expectedResult);
    assertThat(client.readStream("all", "stream", Note.class)).containsExactly(partialResult);

    var steps = client.workflows().steps("all").items();
    String forkId = client.workflows().fork("all", steps.getLast().position() + 1);
    assertThat(client.handle(forkId, Note.class).result()).isEqualTo(expectedResult);
    assertThat(
            sql.queryStrings(
                """
                SELECT arguments FROM workflow UNION ALL SELECT value FROM step
                UNION ALL SELECT value FROM outcome UNION ALL SELECT value FROM message
                UNION ALL SELECT value FROM output UNION ALL SELECT value FROM transaction_result
                """))
        .filteredOn(value -> value != null)
        .anyMatch(value -> value.startsWith("@base64:"))
        .noneMatch(value -> value.contains("secret"));
  }

  @Test
  void schedulesDebounceAndPlainJsonArgumentsWork() {
    migrateSchema();
    clock.advanceTo("2030-01-01T00:10:00Z");
    Node<AllFeatures> node = launchAllFeatures();
    node.dbos().schedules().create(createHourlySchedule("own"));
    createBase64Client().schedules().create(createHourlySchedule("client"));
    openPollingClient(APP_NAME).schedules().create(createHourlySchedule("json"));
    WorkflowOptions debounced = defaults().debounce("k", ofHours(1), ofHours(1));
    node.workQueue().enqueue(() -> node.flows().run("first"), debounced);
    node.workQueue().enqueue(() -> node.flows().run("last"), debounced);
    sql.execute("SELECT enqueue('work', 'AllFeatures.run', '[\"sql\"]')");
    clock.advanceBy(ofHours(1));
    eventLog.waitForEvents("", 5);
    String fireTimeSuffix = " 2030-01-01T01:00:00Z";
    assertThat(eventLog.getEvents())
        .containsExactlyInAnyOrder(
            "own" + fireTimeSuffix,
            "client" + fireTimeSuffix,
            "json" + fireTimeSuffix,
            "run last",
            "run sql");
  }

  private static Schedule createHourlySchedule(String name) {
    return Schedule.of(name, "@hourly", "AllFeatures.tick").withTick().arguments(name);
  }

  private Node<AllFeatures> launchAllFeatures() {
    DataSource source = CommitInterceptor.createDataSource(database.url(), Connection::commit);
    AllFeatures.externalOptions = TransactionOptions.defaults().dataSource(source);
    return launch(AllFeatures.class, newConfig().serializer(BASE64));
  }

  private DBOSClient createBase64Client() {
    ClientConfig.Builder config = database.clientConfig().toBuilder();
    return closeAfterTest(
        new DBOSClient(config.appName(APP_NAME).serializer(BASE64).useListenNotify(true).build()));
  }
}
