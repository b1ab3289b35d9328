package org.dbos4j.tests.execution;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.dbos4j.tests.support.ChildProcess;
import org.dbos4j.tests.support.Commands;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NamedModuleTest extends TestCluster {
  private static final String MODULE_SOURCE =
      "module shop { requires org.dbos4j; opens shop to org.dbos4j; }";
  private static final String APP_SOURCE =
      """
      package shop;
      import org.dbos4j.*;
      class App {
        record Receipt(String item, java.time.LocalDate day) {}
        static class Declined extends Exception { int code = 51; }

        @Step Receipt buy(String item) { return new Receipt(item, java.time.LocalDate.EPOCH); }
        @Step void pay() throws Declined { throw new Declined(); }
        @Workflow String order(Receipt request) {
          try {
            pay();
            return "paid";
          } catch (Declined e) {
            return buy(request.item()) + " " + e.code;
          }
        }

        public static void main(String[] args) {
          try (DBOS dbos = new DBOS(Config.builder("shop").databaseUrl(args[0]).schema(args[1]).appVersion("1").build())) {
            App app = dbos.register(App.class);
            dbos.launch();
            System.out.println(DBOS.class.getModule() + ": " + app.order(new Receipt("tea", null)));
          }
        }
      }
      """;

  @Test
  void runsWorkflowOnModulePathAndExits(@TempDir Path directory) throws IOException {
    // The other entries are test dependencies, and some of them are not valid modules.
    String libraries =
        String.join(
            File.pathSeparator,
            Stream.of(Commands.CLASS_PATH.split(File.pathSeparator))
                .filter(entry ->
                    entry.matches(
                        ".*(dbos-core|jackson-|HikariCP|postgresql-42|slf4j-)[^/\\\\]*(\\.jar|.target.classes)"))
                .toList());
    String classes = directory.resolve("classes").toString();
    String module =
        Files.writeString(directory.resolve("module-info.java"), MODULE_SOURCE).toString();
    String app = Files.writeString(directory.resolve("App.java"), APP_SOURCE).toString();
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(
            javac.run(
                System.out, System.err, "-proc:none", "-p", libraries, "-d", classes, module, app))
        .isZero();

    String modulePath = classes + File.pathSeparator + libraries;
    ChildProcess child =
        closeAfterTest(
            ChildProcess.start(
                Commands.buildJavaCommand(
                    List.of(
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                        "-p",
                        modulePath,
                        "-m",
                        "shop/shop.App",
                        database.url(),
                        database.schema()))));
    assertThat(child.waitForExit()).isZero();
    assertThat(child.output().getEvents())
        .containsExactly("module org.dbos4j: Receipt[item=tea, day=1970-01-01] 51");
    assertThat(sql.queryStrings("SELECT name FROM step ORDER BY position"))
        .containsExactly("pay", "buy");
  }
}
