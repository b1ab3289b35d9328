package org.dbos4j.tests.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.dbos4j.Action;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSException;
import org.dbos4j.DBOSListener;
import org.dbos4j.Durable;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

/// API calls that would lose durability are rejected.
class ApiMisuseTest extends TestCluster {
  static class Flows {
    private static final ThreadLocal<String> CALLER = new InheritableThreadLocal<>();
    private final EventLog eventLog;
    private Action<?> script;

    Flows(EventLog eventLog) {
      this.eventLog = eventLog;
    }

    @Step(name = "inner")
    int runInnerStep() {
      eventLog.record("inner");
      return 1;
    }

    @Step(name = "outer")
    int runOuterStep() {
      return runInnerStep() + runInnerStep();
    }

    @Workflow
    int runNestedSteps() {
      return runOuterStep();
    }

    @Workflow
    String readThreadLocal() {
      return CALLER.get();
    }

    @Workflow
    void runScript() throws Exception {
      script.run();
    }
  }

  static class UnregisteredFieldFlows {
    final Flows unregistered = new Flows(new EventLog());

    @Workflow
    int run() {
      return unregistered.runOuterStep();
    }
  }

  @Test
  void stepOutsideWorkflowThreadIsRejected() {
    Flows flows = launch(Flows.class).flows();
    assertRejected(flows::runInnerStep, "'inner'", "Durable.async");
    flows.script =
        () -> CompletableFuture.supplyAsync(flows::runInnerStep, Thread.ofPlatform()::start).join();
    assertThatThrownBy(flows::runScript)
        .hasCauseInstanceOf(DBOSException.class)
        .hasMessageContaining("Durable.async");
    assertThat(eventLog.getEvents()).isEmpty();
  }

  @Test
  void workflowCannotUseFuturesOrCloseItsInstance() {
    var node = launch(Flows.class);
    Flows flows = node.flows();
    flows.script = () -> node.workQueue().enqueueAsync(flows::runNestedSteps).join();
    assertRejected(flows::runScript, "enqueueAsync", "enqueueAll", "Durable.asCompleted");
    flows.script = () -> node.workQueue().enqueue(flows::runNestedSteps).resultAsync().join();
    assertRejected(flows::runScript, "resultAsync", "Durable.asCompleted");
    flows.script = Durable::idempotencyKey;
    assertRejected(flows::runScript, "inside that step");
    flows.script = node::stop;
    assertRejected(flows::runScript, "cannot close");
  }

  @Test
  void lambdaMustMakeOneWorkflowCallAndReturnItsValueUnchanged() {
    var node = launch(Flows.class);
    Flows flows = node.flows();
    assertRejected(() -> node.dbos().start(() -> 1), "no workflow call");
    assertRejected(() -> node.dbos().start(() -> flows.runNestedSteps() + 1), "unchanged");
    assertRejected(
        () -> node.workQueue().enqueue(() -> flows.runNestedSteps() + flows.runNestedSteps()),
        "more than one");
    assertRejected(() -> node.workQueue().enqueue(flows::runInnerStep), "only a workflow");
    assertRejected(
        () -> launch(Flows.class).workQueue().enqueue(flows::runNestedSteps),
        "another DBOS instance");
    assertThat(sql.queryLong("SELECT count(*) FROM workflow")).isZero();
  }

  @Test
  void nestedStepsAndCallsOnUnregisteredObjectAreNotCheckpointed() {
    assertThat(launch(Flows.class).flows().runNestedSteps()).isEqualTo(2);
    assertThat(new Flows(eventLog).runNestedSteps()).isEqualTo(2);
    assertThat(sql.queryStrings("SELECT name FROM step")).containsExactly("outer");
  }

  @Test
  void workflowDoesNotInheritCallerThreadLocals() {
    Flows.CALLER.set("mine");
    try {
      assertThat(launch(Flows.class).flows().readThreadLocal()).isNull();
    } finally {
      Flows.CALLER.remove();
    }
  }

  @Test
  void invalidSetupIsRejectedWithReason() {
    DBOS dbos = closeAfterTest(new DBOS(newConfig().build()));
    assertRejected(() -> dbos.register(UnregisteredFieldFlows.class), "unregistered");
    assertRejected(dbos.register(Flows.class, eventLog)::runNestedSteps, "not launched");
    dbos.launch();
    assertRejected(() -> dbos.queue("late").register(), "before launch");
    assertRejected(dbos::launch, "launch once");
    assertRejected(() -> launch(Flows.class, newConfig().appVersion(null)), "appVersion");
    assertRejected(
        () -> launch(Flows.class, newConfig().listenQueues(List.of("wrok"))),
        "listenQueues",
        "wrok");
  }

  @Test
  void listenerErrorDoesNotAffectOutcome() {
    DBOS dbos = closeAfterTest(new DBOS(newConfig().build()));
    Flows flows = dbos.register(Flows.class, eventLog);
    dbos.addListener(
        new DBOSListener() {
          @Override
          public void onCheckpoint(Run run, int position, String name) {
            eventLog.record("listener");
            throw new NoClassDefFoundError("a metrics library");
          }
        });
    dbos.launch();
    assertThat(flows.runNestedSteps()).isEqualTo(2);
    assertThat(eventLog.countEvents("listener")).isOne();
  }
}
