package org.dbos4j.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.internal.codec.CodecAssertions.CODEC;

import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Round-trips an instance from each public constructor of the JDK's exceptions.
class JdkExceptionsTest {
  @ParameterizedTest
  @ValueSource(strings = {"java.base", "java.sql", "java.net.http", "java.naming", "java.rmi"})
  void everyExceptionKeepsItsClassMessageAndCause(String module) throws Exception {
    List<Throwable> errors = new ArrayList<>();
    for (String name : findExceptionClassNames(module)) {
      for (Constructor<?> constructor : Class.forName(name).getConstructors()) {
        Object[] arguments =
            Arrays.stream(constructor.getParameterTypes()).map(this::createArgument).toArray();
        try {
          errors.add((Throwable) constructor.newInstance(arguments));
        } catch (ReflectiveOperationException _) {
          // The class is abstract, or the constructor rejects these arguments.
        }
      }
    }
    assertThat(errors)
        .isNotEmpty()
        .allSatisfy(error -> {
          Throwable copy =
              CODEC.decodeErrorExactly(CODEC.encodeError(error), getClass().getClassLoader());
          assertThat(describeChain(copy)).isEqualTo(describeChain(error));
        });
  }

  private static List<String> findExceptionClassNames(String module) throws IOException {
    Path root = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules", module);
    try (Stream<Path> files = Files.walk(root)) {
      return files
          .map(file -> root.relativize(file).toString())
          .filter(file -> file.matches("javax?/[\\w/]+Exception\\.class"))
          .map(file -> file.replace(".class", "").replace('/', '.'))
          .toList();
    }
  }

  private Object createArgument(Class<?> type) {
    return Stream.of("text", new IOException("cause"), String.class, new int[] {1})
        .filter(type::isInstance)
        .map(Object.class::cast)
        .findFirst()
        .orElseGet(() -> type == int.class ? (Object) 7 : Array.get(Array.newInstance(type, 1), 0));
  }

  private static List<String> describeChain(Throwable error) {
    return Stream.iterate(error, Objects::nonNull, Throwable::getCause)
        .map(link -> link.getClass().getName() + ": " + link.getMessage())
        .toList();
  }
}
