package org.dbos4j.testkit.internal;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.dbos4j.BlockReason;
import org.dbos4j.BlockReason.ConcurrencyLimitReached;
import org.dbos4j.BlockReason.NoLiveExecutor;
import org.dbos4j.Durable;
import org.dbos4j.Queue;
import org.dbos4j.QueueLimits;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.testkit.TestApp;
import org.dbos4j.testkit.TestWorkflows;
import org.dbos4j.testkit.WithDBOS;
import org.junit.jupiter.api.Test;

/// Checks the idle detection against the block reasons that the engine reports.
@WithDBOS
class PendingWorkTest {
  private static final String MISLEADING_NAME = "paused, but rate limit";

  static class Family {
    private final Queue queue;

    Family(Queue queue) {
      this.queue = queue;
    }

    @Workflow
    int awaitChild() {
      Durable.sleep(ofDays(1));
      return queue.enqueue(this::returnOne, WorkflowOptions.id("child")).result();
    }

    @Workflow
    int returnOne() {
      return 1;
    }
  }

  private Family family;
  private TestWorkflows workflows;
  private Queue queue;

  @Test
  void blockingDependsOnLimitsAndNotOnNames(TestApp app) {
    app.launch(dbos -> {
      workflows = dbos.register(TestWorkflows.class, (Object) null);
      queue =
          dbos.queue(MISLEADING_NAME)
              .concurrency(1)
              .rate(9, ofDays(1))
              .keyRate(9, ofDays(1))
              .register();
    });
    WorkflowOptions keyed = WorkflowOptions.defaults().key(MISLEADING_NAME);
    String secondId =
        queue
            .enqueueAll(List.of(1, 2), _ -> workflows.sleepAndEcho(ofDays(1)), _ -> keyed)
            .get(1)
            .id();
    app.awaitIdle();

    for (QueueLimits concurrency :
        List.of(QueueLimits.NONE.concurrency(1), QueueLimits.NONE.keyConcurrency(1))) {
      queue.changeLimits(_ -> concurrency);
      assertBlocked(app, secondId, /* evenWithDelegatedSlot= */ false);
    }
    for (QueueLimits rate :
        List.of(QueueLimits.NONE.rate(1, ofDays(1)), QueueLimits.NONE.keyRate(1, ofDays(1)))) {
      queue.changeLimits(_ -> rate.concurrency(1));
      assertBlocked(app, secondId, /* evenWithDelegatedSlot= */ true);
    }
    queue.changeLimits(_ -> QueueLimits.NONE.concurrency(1));
    queue.pause();
    assertBlocked(app, secondId, /* evenWithDelegatedSlot= */ true);
  }

  @Test
  void childWithDelegatedSlotButNoLiveExecutorIsIdle(TestApp app) {
    app.launch(dbos -> {
      queue = dbos.queue("limited").concurrency(1).register();
      family = dbos.register(Family.class, queue);
    });
    queue.enqueue(family::awaitChild);
    app.awaitIdle();
    queue.pause(); // Keeps the child enqueued until the next version is launched.
    app.skip(ofDays(2));
    app.configure(config -> config.appVersion("next"));
    app.restart();
    queue.resume();

    assertThat(app.dbos().workflows().blockReasons("child"))
        .hasExactlyElementsOfTypes(NoLiveExecutor.class, ConcurrencyLimitReached.class);
    app.patience(ofSeconds(5));
    app.awaitIdle();
  }

  private static void assertBlocked(TestApp app, String id, boolean evenWithDelegatedSlot) {
    List<BlockReason> reasons = app.dbos().workflows().blockReasons(id);
    assertThat(PendingWork.isBlocked(reasons, false)).as("%s", reasons).isTrue();
    assertThat(PendingWork.isBlocked(reasons, true))
        .as("%s", reasons)
        .isEqualTo(evenWithDelegatedSlot);
  }
}
