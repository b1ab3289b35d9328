package org.dbos4j.bench.comparison;

import java.util.Map;
import java.util.OptionalDouble;
import org.dbos4j.bench.harness.Sample;
import org.dbos4j.bench.harness.Unit;
import org.dbos4j.bench.targets.Library;

/// The measurements of one task, for each library.
record Result(Task task, Map<Library, Sample> samples) {
  /// The speedup of dbos4j over the fastest peer, or empty unless both ran.
  OptionalDouble speedup() {
    Sample dbos4jSample = samples.get(Library.DBOS4J);
    if (dbos4jSample == null) {
      return OptionalDouble.empty();
    }
    return samples.entrySet().stream()
        .filter(entry -> entry.getKey() != Library.DBOS4J)
        .mapToDouble(peer -> dbos4jSample.median() / peer.getValue().median())
        .map(ratio -> task.unit == Unit.RATE ? ratio : 1 / ratio)
        .min();
  }
}
