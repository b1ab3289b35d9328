package org.dbos4j.testkit;

import java.time.Duration;
import java.util.function.Supplier;
import org.dbos4j.Queue;
import org.dbos4j.WorkflowHandle;
import org.junit.jupiter.api.BeforeEach;

@WithDBOS
abstract class TestWorkflowsFixture {
  TestApp app;
  volatile TestWorkflows workflows;
  volatile Queue serialQueue;
  volatile Queue hourlyQueue;
  volatile TestWorkflows.Body workflowBody;

  @BeforeEach
  void launch(TestApp app) {
    this.app = app;
    Supplier<TestWorkflows.Body> currentBody = () -> workflowBody;
    app.launch(dbos -> {
      workflows = dbos.register(TestWorkflows.class, currentBody);
      serialQueue = dbos.queue("single").concurrency(1).register();
      hourlyQueue = dbos.queue("hourly").rate(1, Duration.ofHours(1)).register();
    });
  }

  WorkflowHandle<String> startWorkflow(TestWorkflows.Body body) {
    workflowBody = body;
    return app.dbos().start(() -> workflows.main());
  }
}
