package org.dbos4j.opentelemetry;

import module java.base;

import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import org.dbos4j.DBOSListener;
import org.dbos4j.WorkflowStatus;
import org.jspecify.annotations.Nullable;

/// Creates a span for each in-memory execution of a workflow, and a child span for each step
/// attempt. The spans belong to the trace that created the workflow, in whichever process they run.
/// Pass it to [org.dbos4j.DBOS#addListener].
public final class DBOSTracing implements DBOSListener {
  private static final String WORKFLOW_ID = "dbos.workflow.id";

  private final Tracer tracer;
  // A step may run on a different thread from its workflow.
  private final Map<Run, Context> contextByRun = new ConcurrentHashMap<>();

  public DBOSTracing(OpenTelemetry openTelemetry) {
    tracer = openTelemetry.getTracer("org.dbos4j");
  }

  @Override
  public @Nullable String traceContext() {
    Span parent = Span.current();
    if (!parent.getSpanContext().isValid()) {
      // Without a common parent, each execution of the workflow would start a separate trace.
      parent = tracer.spanBuilder("start workflow").setSpanKind(SpanKind.PRODUCER).startSpan();
      parent.end();
    }
    return TraceContextCodec.encode(parent);
  }

  @Override
  @SuppressWarnings("MustBeClosedChecker") // RunEnd closes the scope, on the same thread.
  public RunEnd onRun(Run run) {
    Span span =
        tracer
            .spanBuilder(run.workflowName())
            .setParent(TraceContextCodec.decode(run.trace()))
            .setSpanKind(SpanKind.CONSUMER)
            .setAttribute(WORKFLOW_ID, run.workflowId())
            .setAttribute("dbos.workflow.resumed", run.resumed())
            .startSpan();
    if (run.queue() != null) {
      span.setAttribute("dbos.queue", run.queue());
    }
    Context context = Context.root().with(span);
    contextByRun.put(run, context);
    Scope scope = context.makeCurrent();
    return (status, error) -> {
      scope.close();
      contextByRun.remove(run);
      span.setAttribute("dbos.workflow.status", status.name());
      if (error != null) {
        recordError(span, error);
      } else if (status == WorkflowStatus.HALTED || status == WorkflowStatus.TIMED_OUT) {
        span.setStatus(StatusCode.ERROR, status.name());
      }
      span.end();
    };
  }

  @Override
  public @Nullable Object aroundStep(Attempt attempt, Callable<@Nullable Object> body)
      throws Exception {
    Run run = attempt.run();
    Context workflowContext = contextByRun.get(run);
    Span span =
        tracer
            .spanBuilder(attempt.stepName())
            .setParent(
                workflowContext != null ? workflowContext : TraceContextCodec.decode(run.trace()))
            .setAttribute(WORKFLOW_ID, run.workflowId())
            .setAttribute("dbos.step.position", attempt.position())
            .setAttribute("dbos.step.attempt", attempt.number())
            .startSpan();
    try (Scope _ = span.makeCurrent()) {
      return body.call();
    } catch (Exception e) {
      recordError(span, e);
      throw e;
    } finally {
      span.end();
    }
  }

  private static void recordError(Span span, Throwable error) {
    span.recordException(error).setStatus(StatusCode.ERROR, error.getClass().getName());
  }
}
