package org.dbos4j.chaos.harness;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.dbos4j.chaos.harness.EffectLog.Kind;
import org.dbos4j.chaos.harness.RunReport.Invariant;
import org.dbos4j.chaos.support.PostgresCluster;

/// The evidence of one run, and the violations found in it.
final class VerificationContext {
  final PostgresCluster cluster;
  final Path directory;
  final List<StepExecution> executions;
  final Map<String, Long> counts = new LinkedHashMap<>();
  final Map<String, Long> featureCounts = new LinkedHashMap<>();
  final Map<Invariant, List<String>> violations = new EnumMap<>(Invariant.class);

  VerificationContext(PostgresCluster cluster, Path directory) throws IOException {
    this.cluster = cluster;
    this.directory = directory;
    executions =
        readEffects(Kind.STEP).stream()
            .map(StepExecution::of)
            .sorted(
                Comparator.comparingLong(StepExecution::loadedAt)
                    .thenComparingLong(StepExecution::startedAt))
            .toList();
  }

  List<String[]> readEffects(Kind kind) throws IOException {
    return EffectLog.read(directory, kind);
  }

  /// Every row of the query is a violation.
  void requireNoRows(Invariant invariant, String query) throws SQLException {
    cluster.query(query).forEach(row -> require(false, invariant, row.toArray()));
  }

  /// `expected` and `actual` must have the same elements with the same multiplicity, in any order.
  void requireSameElements(Invariant invariant, List<String> expected, List<String> actual) {
    Map<String, Integer> differences = new HashMap<>();
    expected.forEach(item -> differences.merge(item, -1, Integer::sum));
    actual.forEach(item -> differences.merge(item, 1, Integer::sum));
    differences.forEach((item, difference) ->
        require(difference == 0, invariant, item, difference < 0 ? "is missing" : "is extra"));
  }

  void require(boolean condition, Invariant invariant, Object... evidence) {
    if (!condition) {
      String text = Arrays.toString(evidence);
      violations.computeIfAbsent(invariant, _ -> new ArrayList<>()).add(text);
    }
  }
}
