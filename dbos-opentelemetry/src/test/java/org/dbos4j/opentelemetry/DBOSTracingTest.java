package org.dbos4j.opentelemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.testing.junit5.OpenTelemetryExtension;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.time.Duration;
import java.util.List;
import org.dbos4j.DBOS;
import org.dbos4j.Durable;
import org.dbos4j.Queue;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@WithPostgres
class DBOSTracingTest {
  @RegisterExtension
  static final OpenTelemetryExtension TELEMETRY = OpenTelemetryExtension.create();

  static class Shop {
    @Step(timeoutMillis = 100_000) // A timeout makes the step run on a separate thread.
    public void reserve() {}

    @Step
    public void charge() {
      throw new IllegalStateException("Declined");
    }

    @Workflow
    public void pay() {
      charge();
    }

    @Workflow
    public void sell() {
      reserve();
      Durable.setEvent("reserved", true);
      Durable.recv("approval", Boolean.class, Duration.ofHours(1));
      pay();
    }
  }

  @Test
  void tracePropagatesThroughQueueRestartAndChild(TestDatabase database) {
    SpanContext request =
        SpanContext.create(
            "a".repeat(32),
            "b".repeat(16),
            TraceFlags.getSampled(),
            TraceState.builder().put("vendor", "a b").build());
    try (DBOS dbos = createTracedDbos(database)) {
      Shop shop = dbos.register(Shop.class);
      Queue queue = dbos.queue("sales").register();
      dbos.launch();
      try (Scope _ = Span.wrap(request).makeCurrent()) {
        queue.enqueue(() -> shop.sell(), WorkflowOptions.id("sale"));
      }
      assertThat(dbos.getEvent("sale", "reserved", Boolean.class, Duration.ofHours(1))).isPresent();
    }
    try (DBOS dbos = createTracedDbos(database)) {
      dbos.register(Shop.class);
      dbos.queue("sales").register();
      dbos.launch();
      dbos.send("sale", "approval", true);
      assertThatThrownBy(dbos.handle("sale", Void.class)::result).hasRootCauseMessage("Declined");
    }

    assertThat(TELEMETRY.getSpans())
        .extracting(SpanData::getSpanContext)
        .allMatch(span -> span.getTraceId().equals(request.getTraceId()))
        .allMatch(span -> span.getTraceState().equals(request.getTraceState()));
    List<SpanData> executions = findSpans("Shop.sell");
    assertThat(executions)
        .hasSizeGreaterThan(1)
        .allMatch(span -> span.getParentSpanId().equals(request.getSpanId()));
    assertThat(executions.getFirst().getStatus().getStatusCode()).isEqualTo(StatusCode.UNSET);
    assertThat(executions.getLast().getStatus().getStatusCode()).isEqualTo(StatusCode.ERROR);
    assertChildSpan("Shop.sell", "reserve");
    assertChildSpan("Shop.sell", "Shop.pay");
    assertChildSpan("Shop.pay", "charge");
    assertThat(findSpans("charge").getFirst().getStatus().getStatusCode())
        .isEqualTo(StatusCode.ERROR);
  }

  @Test
  void workflowStartedWithoutTraceGetsParentSpan(TestDatabase database) {
    try (DBOS dbos = createTracedDbos(database)) {
      Shop shop = dbos.register(Shop.class);
      dbos.launch();
      assertThatThrownBy(shop::pay).hasMessage("Declined");
    }

    assertChildSpan("start workflow", "Shop.pay");
  }

  private static DBOS createTracedDbos(TestDatabase database) {
    OpenTelemetry openTelemetry = TELEMETRY.getOpenTelemetry();
    DBOS dbos = new DBOS(database.config("shop").build());
    // snippet: tracing
    dbos.addListener(new DBOSTracing(openTelemetry));
    // end snippet
    return dbos;
  }

  private static void assertChildSpan(String parent, String child) {
    assertThat(findSpans(child))
        .singleElement()
        .extracting(SpanData::getParentSpanId)
        .isIn(findSpans(parent).stream().map(SpanData::getSpanId).toList());
  }

  private static List<SpanData> findSpans(String name) {
    return TELEMETRY.getSpans().stream().filter(span -> span.getName().equals(name)).toList();
  }
}
