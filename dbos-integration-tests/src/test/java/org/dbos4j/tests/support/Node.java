package org.dbos4j.tests.support;

import java.time.Duration;
import java.util.stream.Stream;
import org.dbos4j.DBOS;
import org.dbos4j.Queue;
import org.dbos4j.QueueLimits;

/// One instance of a [TestCluster], with its workflow object and the queues `work` and `other`.
public record Node<T>(DBOS dbos, T flows, Queue workQueue, Queue otherQueue) {
  /// Registers `type` and the two queues. `type` receives `eventLog` if its constructor has a
  /// parameter, or if it extends [BaseFlows].
  static <T> Node<T> register(
      DBOS dbos, Class<T> type, EventLog eventLog, QueueLimits workQueueLimits) {
    boolean takesEventLog =
        Stream.of(type.getDeclaredConstructors()).anyMatch(c -> c.getParameterCount() == 1);
    T flows = takesEventLog ? dbos.register(type, eventLog) : dbos.register(type);
    if (flows instanceof BaseFlows baseFlows) {
      baseFlows.initialize(dbos, eventLog);
    }
    return new Node<>(
        dbos,
        flows,
        dbos.queue("work").limits(workQueueLimits).register(),
        dbos.queue("other").register());
  }

  /// Interrupts the running steps and releases the claims of their workflows.
  public void stop() {
    dbos.close(Duration.ZERO);
  }
}
