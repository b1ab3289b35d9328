package org.dbos4j.spring;

import static org.assertj.core.api.Assertions.assertThat;

import module java.base;

import javax.tools.ToolProvider;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplicationAotProcessor;
import org.springframework.context.aot.AbstractAotProcessor.Settings;

/// Processes an application as Boot's build plugins do, and runs the result in a child JVM.
@WithPostgres
class AotTest {
  @Test
  void processedApplicationRunsWorkflows(TestDatabase database, @TempDir Path outputDirectory)
      throws Exception {
    Settings settings =
        Settings.builder()
            .sourceOutput(outputDirectory.resolve("sources"))
            .resourceOutput(outputDirectory.resolve("resources"))
            .classOutput(outputDirectory.resolve("classes"))
            .groupId("org.dbos4j")
            .artifactId("shop")
            .build();
    new SpringApplicationAotProcessor(
            AotApplication.class, settings, new String[] {"--spring.config.name=shop"})
        .process();
    String classPath =
        settings.getClassOutput() + File.pathSeparator + System.getProperty("java.class.path");
    compile(settings, classPath);

    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dspring.aot.enabled=true",
                "--class-path=" + classPath,
                AotApplication.class.getName(),
                "--spring.config.name=shop",
                "--spring.datasource.url=" + database.url(),
                "--dbos.schema=" + database.schema())
            .redirectErrorStream(true)
            .start();
    try {
      assertThat(child.inputReader().readAllAsString()).contains("aot=true shipped=true");
    } finally {
      child.destroyForcibly();
    }
  }

  private static void compile(Settings settings, String classPath) throws IOException {
    Stream<String> options =
        Stream.of("-proc:none", "-cp", classPath, "-d", settings.getClassOutput().toString());
    try (Stream<Path> files = Files.walk(settings.getSourceOutput())) {
      String[] arguments =
          Stream.concat(options, files.filter(Files::isRegularFile).map(Path::toString))
              .toArray(String[]::new);
      assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
    }
  }
}
