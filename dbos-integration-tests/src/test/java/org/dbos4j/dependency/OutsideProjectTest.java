package org.dbos4j.dependency;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.dbos4j.tests.support.Commands;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Tests the project in `src/it/outside`, which Maven has built against a separate repository.
@WithPostgres
class OutsideProjectTest {
  private static final Path REPOSITORY = Path.of("target/repository");
  private static final Path JAR = Path.of("target/it/outside/target/outside-1.jar");

  @ParameterizedTest
  @CsvSource({
    "--class-path, outside.Main, null",
    "--module-path, --module=outside/outside.Main, org.dbos4j"
  })
  void runsWorkflowOnClassPathAndModulePath(
      String pathOption,
      String mainArgument,
      String expectedModule,
      TestDatabase database,
      @TempDir Path outputDirectory)
      throws Exception {
    String path =
        Stream.concat(Stream.of(JAR), readResolvedJars().stream().map(REPOSITORY::resolve))
            .map(Path::toString)
            .collect(joining(File.pathSeparator));
    Path output = outputDirectory.resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder(
                Commands.buildJavaCommand(
                    List.of(pathOption, path, mainArgument, database.schema())))
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    builder.environment().put("DBOS_SYSTEM_DATABASE_URL", database.url());
    Process process = builder.start();
    try {
      int exitCode = process.waitFor();
      assertThat(Files.readString(output)).contains("Crawled 4 in module " + expectedModule);
      assertThat(exitCode).isZero();
    } finally {
      process.destroyForcibly();
    }
  }

  @Test
  void coreHasOnlyExpectedDependencies() throws IOException {
    assertThat(readResolvedJars())
        .map(jar -> Path.of(jar).getParent().getParent().getFileName().toString())
        .containsExactlyInAnyOrder(
            "dbos-core",
            "postgresql",
            "checker-qual", // A dependency of the driver.
            "HikariCP",
            "jackson-annotations",
            "jackson-core",
            "jackson-databind",
            "jackson-datatype-jdk8",
            "jackson-module-parameter-names",
            "slf4j-api");
  }

  @Test
  void bomManagesExactlyThePublishedModules() throws IOException {
    String version = readXmlElements(Path.of("../pom.xml"), "version").get(0);
    Path bom = REPOSITORY.resolve("org/dbos4j/dbos-bom/%1$s/dbos-bom-%1$s.pom".formatted(version));
    List<String> published =
        readXmlElements(Path.of("../pom.xml"), "module").stream()
            .filter(name ->
                readXmlElements(Path.of("..", name, "pom.xml"), "maven.deploy.skip").isEmpty())
            .toList();

    assertThat(readXmlElements(bom, "artifactId")).containsExactlyInAnyOrderElementsOf(published);
  }

  private static List<String> readResolvedJars() throws IOException {
    try (JarFile jar = new JarFile(JAR.toFile())) {
      return List.of(jar.getManifest().getMainAttributes().getValue("Class-Path").split(" "));
    }
  }

  private static List<String> readXmlElements(Path xml, String name) {
    return Pattern.compile("<" + name + ">([^<]*)<")
        .matcher(contentOf(xml.toFile(), UTF_8))
        .results()
        .map(match -> match.group(1))
        .toList();
  }
}
