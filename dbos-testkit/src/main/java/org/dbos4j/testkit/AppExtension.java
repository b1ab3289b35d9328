package org.dbos4j.testkit;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext.Store;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/// The JUnit extension behind [WithDBOS].
final class AppExtension extends TypeBasedParameterResolver<TestApp> implements AfterEachCallback {
  private static final Namespace NAMESPACE = Namespace.create(AppExtension.class);

  @Override
  public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
    return ExtensionContextScope.TEST_METHOD;
  }

  @Override
  public TestApp resolveParameter(ParameterContext parameter, ExtensionContext context) {
    if (context.getTestMethod().isEmpty()) {
      throw new ParameterResolutionException(
          "A TestApp is scoped to one test. Declare it as a parameter of a @BeforeEach or test method.");
    }
    Store rootStore = context.getRoot().getStore(NAMESPACE);
    SchemaPool pool =
        rootStore.computeIfAbsent(SchemaPool.class, _ -> new SchemaPool(), SchemaPool.class);
    Store testStore = context.getStore(NAMESPACE);
    return testStore.computeIfAbsent(TestApp.class, _ -> new TestApp(pool), TestApp.class);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    TestApp app = context.getStore(NAMESPACE).remove(TestApp.class, TestApp.class);
    if (app != null) {
      app.close();
    }
  }
}
