package org.dbos4j.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.sdk.testing.junit5.OpenTelemetryExtension;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import javax.sql.DataSource;
import org.dbos4j.DBOS;
import org.dbos4j.Queue;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.data.jpa.autoconfigure.DataJpaRepositoriesAutoConfiguration;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/// A complete Boot application, from startup to graceful shutdown.
@WithPostgres
class WebApplicationTest {
  @RegisterExtension
  static final OpenTelemetryExtension TELEMETRY = OpenTelemetryExtension.create();

  // snippet: spring-service
  @Service
  static class Orders {
    private final JdbcTemplate jdbc;
    private final Queue shipping;

    Orders(JdbcTemplate jdbc, @Qualifier("shipping") Queue shipping) {
      this.jdbc = jdbc;
      this.shipping = shipping;
    }

    @Transactional // The row and the workflow commit together, or neither does.
    public void place(String id) {
      jdbc.update("INSERT INTO orders VALUES (?, 'placed')", id);
      shipping.enqueue(() -> ship(id), WorkflowOptions.id(id));
    }

    @Workflow
    public void ship(String id) {
      markShipped(id);
    }

    @Step(maxAttempts = 3)
    @Transactional
    public void markShipped(String id) {
      jdbc.update("UPDATE orders SET state = 'shipped' WHERE id = ?", id);
    }
  }

  // end snippet

  /// Its request is still in flight when the web server begins to shut down.
  @RestController
  static class SlowController implements SmartLifecycle {
    final CountDownLatch entered = new CountDownLatch(1);
    final CountDownLatch stopping = new CountDownLatch(1);

    @GetMapping("/slow")
    String handleRequest() throws InterruptedException {
      entered.countDown();
      stopping.await();
      return createResponse();
    }

    @Workflow
    public String createResponse() {
      LoggerFactory.getLogger(SlowController.class).info("Creating response");
      return "served";
    }

    @Override
    public int getPhase() {
      return DEFAULT_PHASE - 1024; // The web server's graceful shutdown phase.
    }

    @Override
    public void start() {}

    @Override
    public void stop() {
      stopping.countDown();
    }

    @Override
    public boolean isRunning() {
      return stopping.getCount() > 0;
    }
  }

  @EnableAutoConfiguration(
      exclude = {HibernateJpaAutoConfiguration.class, DataJpaRepositoriesAutoConfiguration.class})
  @Import({Orders.class, SlowController.class})
  static class Shop {
    @Bean(destroyMethod = "")
    OpenTelemetry openTelemetry() {
      return TELEMETRY.getOpenTelemetry();
    }
  }

  private final HttpClient http = HttpClient.newHttpClient();

  @Test
  void starterAutoConfiguresApplication(TestDatabase database) throws Exception {
    assertThat(SpringBootVersion.getVersion()).startsWith("4.");
    ListAppender<ILoggingEvent> log =
        new ListAppender<>() {
          @Override
          protected void append(ILoggingEvent event) {
            event.prepareForDeferredProcessing(); // Copies the MDC.
            super.append(event);
          }
        };
    Logger libraryLogger = (Logger) LoggerFactory.getLogger("org.dbos4j");
    CompletableFuture<String> inFlight;
    DBOS dbos;
    try (ConfigurableApplicationContext app = start(database)) {
      log.list = new CopyOnWriteArrayList<>();
      log.start();
      libraryLogger.addAppender(log);
      dbos = app.getBean(DBOS.class);
      JdbcTemplate jdbc = app.getBean(JdbcTemplate.class);
      jdbc.execute("CREATE TABLE orders (id text, state text)");

      app.getBean(Orders.class).place("order-1");
      dbos.handle("order-1", Void.class).result();

      assertThat(jdbc.queryForObject("SELECT state FROM orders", String.class))
          .isEqualTo("shipped");
      await()
          .atMost(Duration.ofSeconds(90)) // Under CPU load the lease may expire briefly.
          .until(() -> get(app, "/actuator/health/dbos").join().contains("\"status\":\"UP\""));
      assertThat(get(app, "/actuator/metrics/dbos.workflows.ended").join()).contains("Orders.ship");
      assertThat(get(app, "/actuator/metrics/dbos.queue.depth").join()).contains("shipping");
      assertThat(TELEMETRY.getSpans()).extracting(SpanData::getName).contains("markShipped");
      // WARN is not checked, because CPU starvation can cause it.
      assertThat(log.list).noneMatch(event -> event.getLevel() == Level.INFO);

      inFlight = get(app, "/slow");
      app.getBean(SlowController.class).entered.await();
    } finally {
      libraryLogger.detachAppender(log);
    }

    assertThat(inFlight.join()).isEqualTo("served");
    assertThat(dbos.health().outage()).contains("closed");
    assertThat(log.list)
        .filteredOn(event -> event.getMessage().equals("Creating response"))
        .singleElement()
        .satisfies(event -> assertThat(event.getMDCPropertyMap()).containsKey("workflowId"));
  }

  private static ConfigurableApplicationContext start(TestDatabase database) {
    SpringApplication application = new SpringApplication(Shop.class);
    application.setRegisterShutdownHook(false);
    application.addInitializers((GenericApplicationContext app) ->
        app.registerBean(
            DataSource.class,
            () -> TestContextBuilder.createPool(database.url(), database.schema())));
    return application.run("--spring.config.name=shop", "--dbos.schema=" + database.schema());
  }

  private CompletableFuture<String> get(ConfigurableApplicationContext app, String path) {
    String port = app.getEnvironment().getRequiredProperty("local.server.port");
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path)).build();
    return http.sendAsync(request, BodyHandlers.ofString()).thenApply(HttpResponse::body);
  }
}
