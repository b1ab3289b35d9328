package org.dbos4j.testkit;

import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext.Store;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/// The JUnit extension behind [WithPostgres].
final class PostgresExtension extends TypeBasedParameterResolver<TestDatabase>
    implements AfterEachCallback, AfterAllCallback {
  @Override
  public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
    return ExtensionContextScope.TEST_METHOD; // A constructor gets its test's database.
  }

  @Override
  public TestDatabase resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return getStore(context)
        .computeIfAbsent(
            TestDatabase.class,
            _ -> TestDatabase.create(PostgresServer.shared()),
            TestDatabase.class);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    dropDatabase(context);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    dropDatabase(context);
  }

  private static void dropDatabase(ExtensionContext context) {
    TestDatabase database = getStore(context).remove(TestDatabase.class, TestDatabase.class);
    if (database != null) {
      database.drop();
    }
  }

  /// Uses one namespace per context; otherwise a test would inherit the database of its class.
  private static Store getStore(ExtensionContext context) {
    return context.getStore(Namespace.create(PostgresExtension.class, context.getUniqueId()));
  }
}
