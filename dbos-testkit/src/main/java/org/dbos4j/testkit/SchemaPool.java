package org.dbos4j.testkit;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.dbos4j.DBOS;
import org.dbos4j.testkit.internal.TestSchema;

/// Reuses migrated schemas between tests, because a reset is far cheaper than a migration.
final class SchemaPool implements AutoCloseable {
  private final Deque<TestSchema> idleSchemas = new ConcurrentLinkedDeque<>();

  TestSchema acquire() {
    TestSchema schema = idleSchemas.poll();
    if (schema != null) {
      return schema;
    }
    TestDatabase database = TestDatabase.create(PostgresServer.shared());
    DBOS.migrate(database.config("test").build());
    return new TestSchema(database, database.openSession());
  }

  void release(TestSchema schema) {
    schema.database.closeConnections();
    if (schema.hasUserObjects()) {
      dropSchema(schema);
    } else {
      schema.reset();
      idleSchemas.push(schema);
    }
  }

  @Override
  public void close() {
    for (TestSchema schema = idleSchemas.poll(); schema != null; schema = idleSchemas.poll()) {
      dropSchema(schema);
    }
  }

  private static void dropSchema(TestSchema schema) {
    schema.close();
    schema.database.drop();
  }
}
