package org.dbos4j.internal.db.admin;

import static com.fasterxml.jackson.annotation.Nulls.SET;

import module java.base;

import com.fasterxml.jackson.annotation.JsonSetter;
import org.dbos4j.WorkflowInfo;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.internal.model.CallStatus;
import org.dbos4j.internal.model.HistoryEntry;
import org.dbos4j.internal.util.Micros;
import org.jspecify.annotations.Nullable;

/// The JSON of an exported workflow. Every component name here is part of the format and must never
/// change.
///
/// Values are their stored text. Times and durations are microseconds, with 0 for none.
/// [ExportJson] rejects a null or missing component unless it is annotated with `JsonSetter`.
record WorkflowExport(
    int format,
    String id,
    @JsonSetter(nulls = SET) @Nullable String app,
    @JsonSetter(nulls = SET) @Nullable String queue,
    @JsonSetter(nulls = SET) @Nullable String version,
    WorkflowStatus status,
    @JsonSetter(nulls = SET) @Nullable WorkflowStatus stopping,
    @JsonSetter(nulls = SET) @Nullable String outcome,
    Request request,
    List<Entry> history,
    List<Output> outputs,
    List<UnreadMessage> messages) {
  static final int FORMAT = 1;

  /// What a copy takes from its original.
  record Request(
      String name,
      String arguments,
      int priority,
      @JsonSetter(nulls = SET) @Nullable String key,
      long timeout,
      int generation,
      Map<String, String> attributes) {
    static Request of(WorkflowInfo info) {
      return new Request(
          info.name(),
          info.arguments().text(),
          info.priority(),
          info.key(),
          Micros.of(info.timeout()),
          info.generation(),
          info.attributes());
    }
  }

  record Entry(
      int position,
      int attempt,
      String kind,
      String name,
      CallStatus mark,
      @JsonSetter(nulls = SET) @Nullable String value,
      long startedAt,
      long finishedAt,
      long wakeAt) {
    static Entry of(HistoryEntry entry) {
      return new Entry(
          entry.position(),
          entry.attempt(),
          entry.kind(),
          entry.name(),
          entry.status(),
          entry.value(),
          entry.startedAtMicros(),
          entry.finishedAtMicros(),
          entry.wakeAtMicros() == Micros.NEVER ? 0 : entry.wakeAtMicros());
    }
  }

  record Output(
      String subject, long number, int position, @JsonSetter(nulls = SET) @Nullable String value) {}

  record UnreadMessage(String topic, String value) {}
}
