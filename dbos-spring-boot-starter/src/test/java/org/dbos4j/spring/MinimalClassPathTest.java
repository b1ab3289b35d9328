package org.dbos4j.spring;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.util.regex.Pattern;
import org.dbos4j.Durable;
import org.dbos4j.Workflow;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.util.ClassUtils;

/// Runs an application in a child JVM that has none of the starter's optional libraries.
@WithPostgres
class MinimalClassPathTest {
  private static final Pattern OPTIONAL_JAR =
      Pattern.compile(
          "(spring-(data|jdbc|orm|tx|web)|spring-boot-(actuator|health|web)|micrometer-core|opentelemetry-).*");

  @ImportAutoConfiguration(DBOSAutoConfiguration.class)
  static class MinimalApplication {
    @Workflow
    public boolean isJdbcPresent() {
      Durable.sleep(Duration.ofMillis(100)); // An enabled shutdown hook would close DBOS.
      return ClassUtils.isPresent(DBOSAutoConfiguration.CONNECTION_HOLDER_CLASS, null);
    }

    @EventListener(ContextClosedEvent.class)
    public void runWorkflowOnClose() {
      System.out.println("JDBC present: " + isJdbcPresent());
    }

    public static void main(String[] args) {
      SpringApplication.run(MinimalApplication.class, args);
      System.exit(0);
    }
  }

  @ImportAutoConfiguration(DBOSAutoConfiguration.class)
  static class ExitingApplication {
    @Workflow
    public void exitJvm() {
      Durable.step("exit", () -> System.exit(0));
    }

    public static void main(String[] args) {
      System.setProperty("dbos.shutdown-timeout", "0");
      SpringApplication.run(ExitingApplication.class, args)
          .getBean(ExitingApplication.class)
          .exitJvm();
    }
  }

  @Test
  void workflowsRunUntilTheContextStopsThem(TestDatabase database, @TempDir Path outputDirectory)
      throws Exception {
    assertThat(runInChildJvm(MinimalApplication.class, database, outputDirectory))
        .contains("JDBC present: false");
  }

  @Test
  void systemExitInStepCountsAsCrash(TestDatabase database, @TempDir Path outputDirectory)
      throws Exception {
    String output = runInChildJvm(ExitingApplication.class, database, outputDirectory);
    try (Statement statement = database.connect().createStatement();
        ResultSet task = statement.executeQuery("SELECT crashes FROM task WHERE owner IS NULL")) {
      assertThat(task.next()).as(output).isTrue();
      assertThat(task.getInt(1)).as(output).isOne();
    }
  }

  private static String runInChildJvm(Class<?> main, TestDatabase database, Path outputDirectory)
      throws Exception {
    String classPath =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getProperty("java.class.path"))
            .filter(entry -> !OPTIONAL_JAR.matcher(new File(entry).getName()).matches())
            .collect(joining(File.pathSeparator));
    Path output = outputDirectory.resolve("output");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "--class-path=" + classPath,
                main.getName(),
                "--spring.config.name=shop",
                "--dbos.database-url=" + database.url(),
                "--dbos.schema=" + database.schema())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      process.waitFor();
      return Files.readString(output);
    } finally {
      process.destroyForcibly();
    }
  }
}
