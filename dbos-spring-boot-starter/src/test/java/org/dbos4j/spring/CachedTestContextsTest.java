package org.dbos4j.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.dbos4j.DBOS;
import org.dbos4j.Queue;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.ApplicationContext;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.context.TestPropertySource;

/// Drives Spring's test framework through two test classes whose contexts share a database.
@WithPostgres
class CachedTestContextsTest {
  private static TestDatabase sharedDatabase;

  static class Worker {
    @Value("${context.name}")
    String contextName;

    @Workflow
    public String getContextName() {
      return contextName;
    }
  }

  @ContextConfiguration(classes = {Worker.class, TestContextBuilder.StarterConfiguration.class})
  @TestPropertySource(
      properties = {"dbos.app-name=shop", "dbos.app-version=1", "dbos.queues.work="})
  abstract static class Fixture {
    @DynamicPropertySource
    static void addDatabase(DynamicPropertyRegistry properties) {
      properties.add("dbos.database-url", sharedDatabase::url);
      properties.add("dbos.schema", sharedDatabase::schema);
    }
  }

  @TestPropertySource(properties = "context.name=First")
  static class First extends Fixture {}

  @TestPropertySource(properties = "context.name=Second")
  static class Second extends Fixture {}

  @Test
  void onlyTheActiveContextRunsWorkflows(TestDatabase database) throws Exception {
    sharedDatabase = database;
    try {
      for (Class<?> testClass : List.of(First.class, Second.class, First.class)) {
        TestContextManager manager = new TestContextManager(testClass);
        manager.beforeTestClass();
        ApplicationContext app = manager.getTestContext().getApplicationContext();
        Worker worker = app.getBean(Worker.class);
        Queue queue = app.getBean(Queue.class);

        assertThat(app.getBean(DBOS.class).executors()).hasSize(1);
        assertThat(
                queue.enqueueAll(
                    IntStream.range(0, 40).boxed().toList(), _ -> worker.getContextName()))
            .extracting(WorkflowHandle::result)
            .containsOnly(testClass.getSimpleName());
        manager.afterTestClass();
      }
    } finally {
      for (Class<?> testClass : List.of(First.class, Second.class)) {
        new TestContextManager(testClass).getTestContext().markApplicationContextDirty(null);
      }
    }
  }
}
