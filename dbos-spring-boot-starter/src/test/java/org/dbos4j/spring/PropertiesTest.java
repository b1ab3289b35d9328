package org.dbos4j.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.contentOf;
import static org.assertj.core.util.Throwables.getStackTrace;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.dbos4j.Config;
import org.dbos4j.DatabaseSettings;
import org.dbos4j.Queue;
import org.dbos4j.QueueLimits;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;

@WithPostgres
class PropertiesTest {
  record Orders(
      Queue mail, @Qualifier("orders") Queue byQualifier, @Qualifier("my_Queue") Queue mixedCase) {}

  @Test
  void propertiesSetTheConfigAndDeclareQueues(TestDatabase database) {
    TestContextBuilder builder =
        TestContextBuilder.withUrl(database)
            .customize(app ->
                app.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
            .withProperties(
                "dbos.app-name=other",
                "dbos.executor-id=here",
                "dbos.max-connections=3",
                "dbos.use-listen-notify=false",
                "dbos.listen-queues=mail, orders, my_Queue",
                "dbos.polling-concurrency=Unlimited",
                "dbos.outcome-poll-interval=2s",
                "dbos.notification-coalesce=0",
                "dbos.idle-transaction-timeout=0",
                "dbos.scheduler-polling-interval=1m",
                "dbos.leaseDuration=20s",
                "dbos.max-loaded-workflows=7",
                "dbos.shutdown-timeout=3s",
                "dbos.retention=30d",
                "dbos.max-value-bytes=1MB",
                "dbos.queues.mail=",
                "dbos.queues.orders.concurrency=4",
                "dbos.queues.orders.rate.count=5",
                "dbos.queues.orders.rate.period=1m",
                "dbos.queues.my_Queue.worker-concurrency=2");
    try (var app = builder.start(Orders.class)) {
      assertThat(app.getBean(Config.class))
          .isEqualTo(
              database
                  .config("other")
                  .appVersion("1")
                  .executorId("here")
                  .maxConnections(3)
                  .useListenNotify(false)
                  .listenQueues(List.of("mail", "orders", "my_Queue"))
                  .pollingConcurrency(Config.PollingConcurrency.unlimited())
                  .outcomePollInterval(Duration.ofSeconds(2))
                  .notificationCoalesce(Duration.ZERO)
                  .idleTransactionTimeout(null)
                  .schedulerPollingInterval(Duration.ofMinutes(1))
                  .leaseDuration(Duration.ofSeconds(20))
                  .maxLoadedWorkflows(7)
                  .shutdownTimeout(Duration.ofSeconds(3))
                  .retention(Duration.ofDays(30))
                  .maxValueBytes(1 << 20)
                  .build());
      Orders orders = app.getBean(Orders.class);
      assertThat(orders.mail.limits()).isEqualTo(QueueLimits.NONE);
      assertThat(orders.byQualifier.limits())
          .isEqualTo(QueueLimits.NONE.concurrency(4).rate(5, Duration.ofMinutes(1)));
      assertThat(orders.mixedCase.limits()).isEqualTo(QueueLimits.NONE.workerConcurrency(2));
    }
  }

  @Test
  void emptyListenQueuesSelectsNoQueue(TestDatabase database) {
    try (var app =
        TestContextBuilder.withUrl(database).withProperties("dbos.listen-queues=").start()) {
      assertThat(app.getBean(Config.class).listenQueues()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dbos.databse-url=postgres://me:secret@db/shop | Unknown properties [dbos.databse-url]
          dbos.queues.mail.concurency=1                 | dbos.queues.mail.concurency
          dbos.queues.mail.concurrency=0                | concurrency must be at least 1
          dbos.queues.mail=5                            | dbos.queues.mail
          dbos.database-url=                            | Set dbos.database-url
          dbos.database-url=mysql://me:secret@db/shop   | postgresql://
          dbos.app-version=                             | Set dbos.app-version
          spring.application.name=My Shop               | dbos.app-name, which defaults to spring
          dbos.lease-duration=1ms                       | dbos.lease-duration must be between
          dbos.polling-concurrency=lots                 | dbos.polling-concurrency must be a number
          dbos.migrate=false                            | migrate
          """)
  void errorNamesTheInvalidProperty(
      String property, String expectedMessage, TestDatabase database) {
    assertThatThrownBy(() -> TestContextBuilder.withUrl(database).withProperties(property).start())
        .hasStackTraceContaining(expectedMessage)
        .satisfies(e -> assertThat(getStackTrace(e)).doesNotContain("secret"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          dbos.retention: 30                                | dbos.retention must have a unit
          dbos.retention: "30"                              | dbos.retention must have a unit
          dbos.retention: ${DAYS:30}                        | but was 30
          dbos.retention: 6M                                | months or minutes
          dbos.lease-duration: 1.5                          | dbos.lease-duration must have a unit
          dbos.queues.mail.rate: {count: 1, period: 60}     | dbos.queues.mail.rate.period must have
          dbos.app-version: 1.10                            | dbos.app-version as 1.1,
          dbos.app-version: 1234e56                         | Put the value in quotes
          dbos.app-version: 0123456                         | dbos.app-version as 42798,
          dbos.executor-id: no                              | dbos.executor-id as false,
          spring.application.name: 0123                     | spring.application.name as 83,
          dbos.listen-queues: [mail, 1.10]                  | dbos.listen-queues[1] as 1.1,
          dbos.queues.mail.concurrency: 010                 | concurrency as 8,
          dbos.queues.mail.concurrency: 1.5                 | must be an integer, but was 1.5
          {tag: 1.10, alias: "${tag}", dbos.schema: "${alias}"} | dbos.schema references tag
          dbos.queues: {"mail:high": {concurrency: 1}}      | "[mail:high]" in YAML
          dbos.queues: {größe: {concurrency: 1}}            | 'größe' as 'gre'
          dbos.queues: {mail.high: {concurrency: 1}}        | needs brackets
          dbos.queues: {mail.high: }                        | needs brackets
          dbos.queues: {mail-a: {concurrency: 1}, maila: }  | does not distinguish
          dbos.queues: {on: {concurrency: 1}}               | queue name as 'true'
          dbos.queues: {1.10: {concurrency: 1}}             | queue name as '1.1'
          """)
  void ambiguousYamlIsRejected(String yaml, String expectedMessage, TestDatabase database) {
    assertThatThrownBy(() -> TestContextBuilder.withUrl(database).withYaml(yaml).start())
        .hasStackTraceContaining(expectedMessage);
  }

  @Test
  void unambiguousYamlIsReadAsWritten(TestDatabase database) throws IOException {
    String yaml =
        """
        dbos:
          app-version: &version 1.5 # A comment
          executor-id: "1.10"
          migrate: yes
          max-loaded-workflows: 10_000
          idle-transaction-timeout: 0
          retention: P30D
          queues:
            "[mail:high]": {concurrency: 1}
            "[mail.high]": {concurrency: 2}
            "[mail-high]": {concurrency: 3}
            "[mailhigh]": {concurrency: 4}
            2024: {concurrency: 5}
            unlimited: {}
        """;
    try (var app = TestContextBuilder.withUrl(database).withYaml(yaml).start()) {
      assertThat(app.getBean(Config.class))
          .extracting(Config::appVersion, Config::executorId, Config::retention)
          .containsExactly("1.5", "1.10", Duration.ofDays(30));
      assertThat(app.getBeansOfType(Queue.class).values())
          .extracting(queue -> queue.name() + "=" + queue.limits().concurrency())
          .containsExactlyInAnyOrder(
              "mail:high=1",
              "mail.high=2",
              "mail-high=3",
              "mailhigh=4",
              "2024=5",
              "unlimited=null");
    }
  }

  @Test
  void everySettingHasConfigurationMetadata() {
    File metadata = new File("target/classes/META-INF/spring-configuration-metadata.json");
    List<String> names =
        Stream.of(Config.class, DatabaseSettings.class)
            .flatMap(type -> Arrays.stream(type.getRecordComponents()))
            .filter(component -> component.getType() != DatabaseSettings.class)
            .map(RecordComponent::getName)
            .filter(name -> !List.of("dataSource", "serializer").contains(name)) // These are beans.
            .map(name -> "\"dbos." + DataObjectPropertyName.toDashedForm(name) + "\"")
            .toList();

    assertThat(contentOf(metadata, UTF_8))
        .contains(names)
        .contains(
            "Time without a heartbeat after which the lease of a process expires. Default: 10s.");
  }
}
