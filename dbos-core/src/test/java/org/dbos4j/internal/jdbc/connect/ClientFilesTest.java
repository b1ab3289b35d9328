package org.dbos4j.internal.jdbc.connect;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import module java.base;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The password file, the service file and the default TLS files. Nothing here connects.
@DisabledOnOs(OS.WINDOWS) // The default files have other names there.
class ClientFilesTest {
  private final Map<String, String> env = new HashMap<>();
  @TempDir private Path home;

  private DatabaseUrl parse(String url) {
    env.put("HOME", home.toString());
    return DatabaseUrl.parse(url, env);
  }

  private String writeFile(String name, String text) throws IOException {
    Path file = home.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text).toString();
  }

  private String findPassword(String url) {
    return parse(url).loadProperties().getProperty("password");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          u@a/d                    | shared
          u@a,b:5433/d             | shared
          u@a/d?hostaddr=127.0.0.2 | shared
          u:own@a/d                | own
          u@[::1]/d                | ipv6
          u@[::2]/d                | escaped
          w@any:1/other            | c:o\\l
          u@aa/d                   | ''
          """)
  void passwordFileIsMatchedForEachHost(String location, String expected) throws IOException {
    writeFile(
        ".pgpass",
        """
        # a:5432:d:u:comment
        a

        a:5432:d:u:shared
        a:5432:d:u:second
        b:5433:*:u:shared
        ::1:5432:d:u:ipv6
        \\:\\:2:5432:d:u:escaped
        *:*:*:w:c\\:o\\\\l:ignored
        """);
    assertThat(findPassword("postgresql://" + location)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a:*:*:u:zq9\nb:*:*:u:other", "a:*:*:u:zq9"})
  void passwordOfOneHostIsNeverSentToAnother(String entries) throws IOException {
    writeFile(".pgpass", entries);
    assertThatThrownBy(() -> findPassword("postgresql://u@a,b/d"))
        .hasMessageContainingAll(".pgpass", "a:5432 and b:5432")
        .hasMessageNotContaining("zq9");
  }

  @Test
  void passfileOverridesTheVariableAndIsReadForEachConnection() throws IOException {
    writeFile(".pgpass", "*:*:*:*:default");
    env.put("PGPASSFILE", writeFile("variable", "*:*:*:*:variable"));
    assertThat(findPassword("postgresql://h/d")).isEqualTo("variable");
    DatabaseUrl url = parse("postgresql://h/d?passfile=" + writeFile("own", "*:*:*:*:first"));
    assertThat(url.loadProperties()).containsEntry("password", "first");
    String longToken = "t".repeat(50_000);
    writeFile("own", "*:*:*:*:" + longToken);
    assertThat(url.loadProperties()).containsEntry("password", longToken);
  }

  @Test
  void filesSavedOnWindowsAreReadOrRejectedByName() throws IOException {
    writeFile(".pg_service.conf", "\uFEFF[s]\r\nhost=h\r\n");
    writeFile(".pgpass", "\uFEFFh:*:*:*:é\r\n");
    assertThat(findPassword("postgresql://?service=s")).isEqualTo("é");
    Files.writeString(home.resolve(".pgpass"), "h:*:*:*:zq9", UTF_16);
    assertThatThrownBy(() -> findPassword("postgresql://h"))
        .hasMessageContainingAll(".pgpass", "save it as UTF-8");
  }

  @Test
  void serviceRanksBetweenTheUrlAndTheVariables() throws IOException {
    String text =
        "[s]\n# note\nhost=sh\nhost=second\ndbname=sd\nuser=su\nconnect_timeout=3\n[t]\nx";
    env.putAll(Map.of("PGSERVICE", "s", "PGHOST", "eh", "PGPORT", "7"));
    env.put("PGSERVICEFILE", writeFile("services", text));
    assertThat(parse("postgresql:///d")).hasToString("postgresql://su@sh:7/d");
    assertThat(parse("postgresql:///d").loadProperties())
        .containsEntry("connectTimeout", "3")
        .doesNotContainKey("service");
    assertThatThrownBy(() -> parse("postgresql://?service=other"))
        .hasMessageContaining("service file");
    writeFile("etc/pg_service.conf", "[other]\nuser=ou");
    env.put("PGSYSCONFDIR", home.resolve("etc").toString());
    assertThat(parse("postgresql://?service=other")).hasToString("postgresql://ou@eh:7/ou");
  }

  @ParameterizedTest
  @ValueSource(strings = {"zq9", "password = zq9", "sslcrl=zq9", "sslmod=zq9", "service=zq9"})
  void invalidServiceLineIsReportedByItsNumber(String line) throws IOException {
    writeFile(".pg_service.conf", "[s]\n" + line);
    assertThatThrownBy(() -> parse("postgresql://?service=s"))
        .hasMessageContainingAll("line 2 of", ".pg_service.conf")
        .hasMessageNotContaining("zq9");
  }

  @Test
  void defaultRevocationListIsRejectedWheneverLibpqWouldRequireIt() throws IOException {
    writeFile(".postgresql/root.crl", "");
    assertThat(parse("postgresql://h?sslmode=require").loadProperties())
        .containsEntry("sslmode", "require");
    writeFile(".postgresql/root.crt", "");
    assertThatThrownBy(() -> parse("postgresql://h?sslmode=require"))
        .hasMessageContaining("root.crl");
  }
}
