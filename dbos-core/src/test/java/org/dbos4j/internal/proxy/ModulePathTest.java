package org.dbos4j.internal.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Loads the library and an application as named modules, in a layer of their own.
class ModulePathTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");
  private static final String SOURCE =
      """
      package %s;
      @App.Marker("kept")
      public class App implements java.util.function.Supplier<String> {
        @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
        @interface Marker { String value(); }
        @org.dbos4j.Workflow public String get() { return "ran"; }
      }
      """;

  @TempDir Path dir;

  @Test
  void needsOnlyAnOpensClause() throws Exception {
    ClassLoader loader = load(compile());
    Class<?> durableClass = loader.loadClass(DurableClass.class.getName());
    Class<?> interceptor = loader.loadClass(Interceptor.class.getName());
    Method of = durableClass.getMethod("of", Class.class);

    assertThatThrownBy(() -> of.invoke(null, loader.loadClass("closed.App")))
        .cause()
        .hasMessageContainingAll("module shop", "opens closed to org.dbos4j;");

    Object durable = of.invoke(null, loader.loadClass("opened.App"));
    Object app =
        durableClass.getMethod("construct", Object[].class).invoke(durable, (Object) new Object[0]);
    InvocationHandler handler =
        (self, intercept, args) ->
            "intercepted and "
                + args[0]
                    .getClass()
                    .getMethod("invokeOriginal", Object.class, Object[].class)
                    .invoke(args[0], app, args[1]);
    durableClass
        .getMethod("bind", Object.class, interceptor)
        .invoke(
            durable, app, Proxy.newProxyInstance(loader, new Class<?>[] {interceptor}, handler));
    assertThat(((Supplier<?>) app).get()).isEqualTo("intercepted and ran");
    assertThat(app.getClass().getModule().getName()).isEqualTo("shop");
    assertThat(app.getClass().getAnnotations()).hasSize(1);
  }

  private Path compile() throws Exception {
    Path classes = dir.resolve("classes");
    String module = "module shop { requires org.dbos4j; opens opened to org.dbos4j; }";
    int status =
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(
                System.out,
                System.err,
                "-proc:none",
                "--module-path",
                CLASS_PATH,
                "-d",
                classes.toString(),
                write("module-info.java", module),
                write("opened/App.java", SOURCE.formatted("opened")),
                write("closed/App.java", SOURCE.formatted("closed")));
    assertThat(status).isZero();
    return classes;
  }

  private String write(String name, String source) throws Exception {
    Path file = dir.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, source).toString();
  }

  private static ClassLoader load(Path app) {
    Path[] libraries =
        Stream.of(CLASS_PATH.split(File.pathSeparator)).map(Path::of).toArray(Path[]::new);
    Configuration modules =
        ModuleLayer.boot()
            .configuration()
            .resolve(ModuleFinder.of(app), ModuleFinder.of(libraries), Set.of("shop"));
    ModuleLayer.Controller layer =
        ModuleLayer.defineModulesWithOneLoader(
            modules, List.of(ModuleLayer.boot()), ClassLoader.getPlatformClassLoader());
    layer.addExports(
        layer.layer().findModule("org.dbos4j").orElseThrow(),
        DurableClass.class.getPackageName(),
        ModulePathTest.class.getModule());
    return layer.layer().findLoader("shop");
  }
}
