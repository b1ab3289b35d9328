package org.dbos4j.chaos.harness;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;

/// The parameters of one run. `seed` determines the requests and the faults, but not the thread
/// interleaving.
///
/// @param minDuration the minimum time over which the requests are spread
/// @param progressTimeout how long no request may finish before the pending ones count as stuck
/// @param sqlRewriter rewrites the SQL of the workers and the client
public record RunPlan(
    long seed,
    int requestCount,
    List<Fault> faults,
    Duration minDuration,
    Duration progressTimeout,
    UnaryOperator<String> sqlRewriter) {

  /// Schedules each kind of fault once, and then in proportion to its weight.
  public static RunPlan of(long seed, int requestCount, int faultCount, Duration minDuration) {
    List<Fault> schedule = new ArrayList<>(List.of(Fault.values()));
    while (schedule.size() < faultCount) {
      for (Fault fault : Fault.values()) {
        schedule.addAll(Collections.nCopies(fault.weight, fault));
      }
    }
    schedule = schedule.subList(0, faultCount);
    Collections.shuffle(schedule, new Random(seed));
    return new RunPlan(
        seed,
        requestCount,
        schedule,
        minDuration,
        Duration.ofSeconds(90),
        UnaryOperator.identity());
  }
}
