package org.dbos4j.tests.execution;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

class ClassLoaderTest extends TestCluster {
  /// Like the loader of an executable jar, it is not the system class loader.
  private static final class ApplicationLoader extends ClassLoader {
    ApplicationLoader() {
      super("application", ClassLoaderTest.class.getClassLoader());
    }

    Class<?> defineCopy(Class<?> type) throws IOException {
      try (InputStream in = type.getResourceAsStream(type.getSimpleName() + ".class")) {
        byte[] bytes = in.readAllBytes();
        return defineClass(type.getName(), bytes, 0, bytes.length);
      }
    }
  }

  @Test
  void everyThreadOfWorkflowHasItsClassLoader() throws IOException {
    launch(new ApplicationLoader().defineCopy(ClassLoaderFlows.class));

    assertThat(
            openClient()
                .enqueue("work", "ClassLoaderFlows.listLoaderNames", String[].class)
                .result())
        .containsExactly("application", "application", "application");
  }
}
