package org.dbos4j.testkit.internal;

import static org.dbos4j.testkit.internal.TestSchema.loadSql;

import module java.base;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.dbos4j.StoredValue;
import org.dbos4j.WorkflowInfo;
import org.dbos4j.WorkflowStatus;
import org.jspecify.annotations.Nullable;

/// A workflow's outcome and calls, in a form that is comparable between two executions.
///
/// @param value the stored result, or the exception
/// @param calls one description per history position, with compensations last
record ExecutionSummary(WorkflowStatus status, @Nullable String value, List<String> calls) {
  static final ObjectMapper JSON = new ObjectMapper();

  private static final String CALLS_SQL = loadSql("select_call_descriptions");

  static ExecutionSummary of(TestEnvironment environment, String workflowId) {
    WorkflowInfo info = environment.getDbos().workflows().get(workflowId);
    StoredValue result = info.result();
    return new ExecutionSummary(
        info.status(),
        result == null ? info.reason() : result.text(),
        environment.schema.queryStrings(CALLS_SQL, workflowId));
  }

  /// Describes the first call that differs from `expected`.
  Optional<String> findCallDifference(ExecutionSummary expected) {
    for (int i = 0; i < Math.max(calls.size(), expected.calls.size()); i++) {
      if (!describeCall(i).equals(expected.describeCall(i))) {
        return Optional.of(
            "call %s is %s instead of %s".formatted(i, describeCall(i), expected.describeCall(i)));
      }
    }
    return Optional.empty();
  }

  private String describeCall(int index) {
    return index < calls.size() ? calls.get(index) : "none";
  }

  /// Compares as JSON where possible, ignoring the order of object fields.
  boolean hasValue(@Nullable String other) {
    try {
      return Objects.equals(value, other)
          || (value != null && other != null && JSON.readTree(value).equals(JSON.readTree(other)));
    } catch (JsonProcessingException _) {
      return false;
    }
  }

  String describeOutcome() {
    return describeOutcome(status, value);
  }

  static String describeOutcome(WorkflowStatus status, @Nullable String value) {
    return value == null ? status.name() : status + " with " + value;
  }
}
