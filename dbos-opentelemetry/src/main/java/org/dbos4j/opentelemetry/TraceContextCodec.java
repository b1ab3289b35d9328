package org.dbos4j.opentelemetry;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Encodes a span context as text: the W3C traceparent, then a space and the tracestate, if any.
final class TraceContextCodec {
  // The minimum that W3C Trace Context asks vendors to propagate. A longer tracestate is dropped,
  // because it could make the whole stored context exceed its size limit.
  private static final int MAX_HEADER_LENGTH = 512;
  private static final List<String> HEADERS = List.of("traceparent", "tracestate");
  private static final W3CTraceContextPropagator PROPAGATOR =
      W3CTraceContextPropagator.getInstance();
  private static final TextMapGetter<String[]> HEADER_GETTER =
      new TextMapGetter<>() {
        @Override
        public Iterable<String> keys(String[] headerValues) {
          return HEADERS;
        }

        @Override
        public @Nullable String get(String @Nullable [] headerValues, String header) {
          int index = HEADERS.indexOf(header);
          return headerValues != null && index < headerValues.length ? headerValues[index] : null;
        }
      };

  private TraceContextCodec() {}

  static @Nullable String encode(Span span) {
    List<String> headerValues = new ArrayList<>();
    PROPAGATOR.inject(
        Context.root().with(span), headerValues, (_, _, value) -> headerValues.add(value));
    headerValues.removeIf(value -> value.length() > MAX_HEADER_LENGTH);
    return headerValues.isEmpty() ? null : String.join(" ", headerValues);
  }

  static Context decode(@Nullable String text) {
    return text == null
        ? Context.root()
        : PROPAGATOR.extract(Context.root(), text.split(" ", 2), HEADER_GETTER);
  }
}
