package org.dbos4j.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.dbos4j.DBOS;
import org.dbos4j.Durable;
import org.dbos4j.Queue;
import org.dbos4j.Recurring;
import org.dbos4j.ScheduleInfo;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.Test;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;

@WithPostgres
class LifecycleTest {
  static class Greeter {
    @Workflow
    public String greet(String name) {
      return "Hello, " + name;
    }

    @Workflow
    public String greetSender() {
      return greet(Durable.recv("name", String.class, Duration.ofMinutes(1)).orElseThrow());
    }
  }

  /// Has the phase of Spring Integration's inbound adapters.
  static class InboundAdapter implements SmartLifecycle {
    final List<String> results = new ArrayList<>();
    private final Greeter greeter;

    InboundAdapter(Greeter greeter) {
      this.greeter = greeter;
    }

    @Override
    public int getPhase() {
      return Integer.MAX_VALUE / 2;
    }

    @Override
    public void start() {
      results.add(greeter.greet("start"));
    }

    @Override
    public void stop() {
      results.add(greeter.greet("stop"));
    }

    @Override
    public boolean isRunning() {
      return results.size() % 2 == 1;
    }
  }

  @Test
  void inboundAdapterRunsWorkflowsWhileItStartsAndStops(TestDatabase database) {
    InboundAdapter adapter;
    try (var app =
        TestContextBuilder.withUrl(database).start(Greeter.class, InboundAdapter.class)) {
      adapter = app.getBean(InboundAdapter.class);
    }
    assertThat(adapter.results).containsExactly("Hello, start", "Hello, stop");
  }

  @Test
  void restartedContextResumesWorkflows(TestDatabase database) {
    try (var app =
        TestContextBuilder.withUrl(database)
            .withProperties("dbos.queues.mail=")
            .start(Greeter.class)) {
      DBOS dbos = app.getBean(DBOS.class);
      Greeter greeter = app.getBean(Greeter.class);
      Queue mail = app.getBean(Queue.class);
      mail.enqueue(() -> greeter.greetSender(), WorkflowOptions.id("waiting"));

      app.stop();
      assertThat(dbos.health().isUp()).isFalse();
      assertThatThrownBy(() -> greeter.greet("Ann")).hasMessageContaining("not launched");
      app.start();

      dbos.send("waiting", "name", "Ann");
      assertThat(dbos.handle("waiting", String.class).result()).isEqualTo("Hello, Ann");
      assertThat(mail.enqueue(() -> greeter.greet("Bob")).result()).isEqualTo("Hello, Bob");
      assertThat(dbos.executors()).hasSize(1);
    }
  }

  static class Reports {
    @Workflow(name = "report")
    @Recurring(cron = "${report.cron}", zone = "${report.zone:Europe/Paris}", queue = "${queue}")
    public void createReport() {}

    @Workflow
    @Recurring(cron = "${cleanup.cron:-}")
    public void cleanUp() {}
  }

  static class ReportsConfiguration {
    @Bean
    Reports reports(DBOS dbos) {
      return dbos.register(Reports.class);
    }
  }

  @Test
  void recurringResolvesPlaceholdersAndCanBeDisabled(TestDatabase database) {
    for (Class<?> bean : List.of(Reports.class, ReportsConfiguration.class)) {
      try (var app =
          TestContextBuilder.withUrl(database)
              .withProperties("report.cron=30 6 * * *", "queue=mail", "dbos.queues.mail=")
              .start(bean)) {
        assertThat(app.getBean(DBOS.class).schedules().list())
            .extracting(ScheduleInfo::cron, ScheduleInfo::zone, ScheduleInfo::queue)
            .containsExactly(tuple("30 6 * * *", ZoneId.of("Europe/Paris"), "mail"));
      }
    }
  }

  @Test
  void unresolvedPlaceholderNamesTheMethodAndProperty(TestDatabase database) {
    assertThatThrownBy(() -> TestContextBuilder.withUrl(database).start(Reports.class))
        .rootCause()
        .hasMessageContainingAll("createReport", "report.cron");
  }
}
