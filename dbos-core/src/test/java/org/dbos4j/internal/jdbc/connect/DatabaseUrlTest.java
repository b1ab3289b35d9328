package org.dbos4j.internal.jdbc.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import org.dbos4j.DBOSException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.Driver;

/// Parses only: nothing here connects.
class DatabaseUrlTest {
  private static final String SECRET = "zq9";

  @TempDir private static Path home;

  private static DatabaseUrl parse(String url) {
    return DatabaseUrl.parse(url, Map.of("PGUSER", "me", "HOME", home.toString()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          postgresql://u:p@h:1/d                           | u@h:1/d             | p
          `  "POSTGRES://u:p@h/d/" `                       | u@h:5432/d          | p
          'postgresql+psycopg://u@h/d'                     | u@h:5432/d          |
          psql 'postgresql://u:p@h/d?sslmode=require'      | u@h:5432/d          | p
          export DATABASE_URL="postgres://u:p=q@h/d"       | u@h:5432/d          | p=q
          postgis://u:p@h/d                                | u@h:5432/d          | p
          postgresql://h/d?hostaddr=127.0.0.2              | me@127.0.0.2:5432/d |
          postgresql:///d?hostaddr=::1,127.0.0.2&port=1,2  | me@[::1]:1,127.0.0.2:2/d |
          postgresql://a,b/d?hostaddr=,127.0.0.2           | me@a:5432,127.0.0.2:5432/d |
          postgresql://                                    | me@localhost:5432/me |
          postgresql://:1                                  | me@localhost:1/me   |
          postgresql://u%40x:%C3%A9+%2F@h/a%20b+c          | u@x@h:5432/a b+c    | é+/
          postgresql://u@azure:p@s:s/w?o#r&d@h/d           | u@azure@h:5432/d    | p@s:s/w?o#r&d
          postgresql://u:100%de%@h/d                       | u@h:5432/d          | 100%de%
          postgresql://u:123/x@h/d                         | u@h:5432/d          | 123/x
          postgresql://[::1]:1,h2,my_h3:3/d                | me@[::1]:1,h2:5432,my_h3:3/d |
          postgresql://h:1/d?user=a@b&password=c@d/e+f     | a@b@h:1/d           | c@d/e+f
          postgresql:///?host=::1,h&port=7&dbname=d        | me@[::1]:7,h:7/d    |
          jdbc:postgresql://h/d?user=u&password=a+b%26     | u@h:5432/d          | a b&
          jdbc:postgresql://u:p@h/d                        | u@h:5432/d          | p
          jdbc:postgresql:d?user=u                         | u@localhost:5432/d  |
          jdbc:postgresql:/                                | me@localhost:5432/me |
          """)
  void readsUrlsAsPeopleWriteThem(String url, String shown, String password) {
    assertThat(parse(url)).hasToString("postgresql://" + shown);
    assertThat(parse(url).loadProperties().getProperty("password"))
        .isEqualTo(password == null ? "" : password);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgresql://h/d                                 | tcpKeepAlive     | true
          postgresql://h/d                                 | connectTimeout   | 10
          postgresql://h/d                                 | ApplicationName  | dbos4j
          postgresql://h/d                                 | targetServerType |
          postgresql://a,b/d                               | targetServerType | primary
          postgresql://a,b/d?target_session_attrs=any      | targetServerType | any
          postgresql://h/d?target_session_attrs=read-write | targetServerType | primary
          postgresql://h/d?keepalives=0&keepalives_idle=3  | tcpKeepAlive     | false
          postgresql://h/d?connect_timeout=3               | connectTimeout   | 3
          postgresql://h/d?application_name=x              | ApplicationName  | x
          postgresql://h/d?options=-c%20a%3Db              | options          | -c a=b
          postgresql://h/d?sslMode=REQUIRE                 | sslmode          | require
          postgresql://h/d?channel_binding=require         | channelBinding   | require
          postgresql://h/d?prepareThreshold=0              | prepareThreshold | 0
          postgresql://h/d?sslrootcert=system              | sslmode          | verify-full
          postgresql://h/d?ssl=true                        | sslmode          | require
          postgresql://h/d?ssl=verify-ca                   | sslmode          | verify-ca
          postgresql://h/d?requiressl=1                    | sslmode          | require
          postgresql://h/d?sslmode=no-verify               | sslmode          | require
          postgresql://h/d?sslmode=require&sslaccept=strict | sslmode         | verify-full
          postgresql://h/d?sslidentity=a.p12               | sslkey           | a.p12
          postgresql://h/d?pgbouncer=true                  | prepareThreshold | 0
          postgresql://h/d?pgbouncer=false                 | prepareThreshold |
          postgresql://h/d?schema=public                   | currentSchema    |
          postgresql://h/d?schema=Shop                     | currentSchema    | "Shop"
          jdbc:postgresql://h/d?useSSL=true                | sslmode          | require
          jdbc:postgresql://h/d?sslfactory=a.B&tlsKey=k    | tlsKey           | k
          jdbc:postgresql://h/d?ssl                        | sslmode          | verify-full
          jdbc:postgresql:///d?cloudSqlInstance=a:b:c      | cloudSqlInstance | a:b:c
          """)
  void translatesParameters(String url, String property, String value) {
    assertThat(parse(url).loadProperties().getProperty(property)).isEqualTo(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          host=h password=zq9                              | must begin with
          jdbc:postgresql:u:zq9@h/d                        | needs //
          postgresql://u:zq9                               | port
          postgresql://u:zq9@h:65536/d                     | port
          postgresql://u:zq9@::1/d                         | brackets
          postgresql://u:zq9@h/my@d                        | two ways
          postgresql://u:p@h/?zq9=x@h/d                    | position 1
          postgresql://h/d?password=a&zq9                  | position 2
          postgresql://u:zq9@h/d?sslmod=require            | sslmod
          postgresql://u:zq9@h/d?sslmode=yes               | verify-full
          postgresql://u:zq9@h/d?connect_timeout=5s        | seconds
          postgresql://u:zq9@%2Fvar%2Frun/d                | Unix socket
          postgresql://u:zq9@/d?host=/tmp                  | Unix socket
          postgresql://u:zq9%00@h/d                        | NUL
          postgresql:///d?host=a,b,c&port=1,2              | 2 ports for 3 hosts
          postgresql://u:zq9@h/d&sslmode=require           | joined by &
          jdbc:postgresql://u:zq9@h/d?ssl-mode=require     | unknown parameter: ssl-mode
          jdbc:postgresql://h/d?a=b&amp;sslmode=require    | position 2
          postgresql://h/d?sslmode=prefer&ssl=true         | contradicts
          postgresql://h/d?hostaddr=zq9                    | must be an IP address
          postgresql://a,b/d?hostaddr=127.0.0.1            | 1 addresses for 2 hosts
          postgresql://h/d?hostaddr=::1&sslmode=verify-full | remove hostaddr
          postgresql://h/d?sslrootcert=system&ssl=true     | sslmode was require
          postgresql://h/d?sslrootcert=system&sslkey=k     | cannot be combined
          postgresql://h/d?sslmode=require&sslcert=ca.pem  | goes in sslrootcert
          postgresql://h/d?sslnegotiation=direct           | sslmode was prefer
          postgresql://h/d?sslnegotiation=direct&ssl=1&gssencmode=require | gssencmode
          postgresql://h/d?sslfactory=a.B&sslsni=0         | apply them in the factory
          jdbc:postgresql://h/d;user=u;password=zq9        | joined by &
          jdbc:postgresql://h/d?user=u?password=zq9        | joined by &
          """)
  void errorsNameTheCauseAndNoSecret(String url, String cause) {
    assertThatThrownBy(() -> parse(url))
        .isInstanceOf(DBOSException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining(SECRET);
  }

  @Test
  void unknownParameterGetsAdviceAboutPasswordsOnlyIfItMayBeOne() {
    assertThatThrownBy(() -> parse("postgresql://u:zq9@h/d?statement_timeout=5"))
        .hasMessageContainingAll("statement_timeout", "remove it", "options=-c")
        .hasMessageNotContaining("password");
    assertThatThrownBy(() -> parse("postgresql://h/d?password=a&b")).hasMessageContaining("%26");
  }

  @Test
  void variablesFillOnlyWhatTheUrlOmits() {
    var env =
        Map.of(
            "PGHOST",
            "eh",
            "PGPORT",
            "7",
            "PGDATABASE",
            "ed",
            "PGUSER",
            "eu",
            "PGPASSWORD",
            " ep",
            "PGSSLMODE",
            "disable",
            "PGAPPNAME",
            "ea");
    DatabaseUrl filled = DatabaseUrl.parse("postgresql://", env);
    assertThat(filled).hasToString("postgresql://eu@eh:7/ed");
    assertThat(filled.loadProperties())
        .containsAllEntriesOf(
            Map.of("password", " ep", "sslmode", "disable", "ApplicationName", "ea"));

    DatabaseUrl whole = DatabaseUrl.parse("postgresql://u:p@h:1/d?ssl=true", env);
    assertThat(whole).hasToString("postgresql://u@h:1/d");
    assertThat(whole.loadProperties())
        .containsAllEntriesOf(Map.of("password", "p", "sslmode", "require"));
  }

  @Test
  void variableIsValidatedOnlyWhenItIsUsed() {
    var env = Map.of("PGHOST", "/var/run/postgresql");
    assertThat(DatabaseUrl.parse("postgresql://u@h/d", env)).hasToString("postgresql://u@h:5432/d");
    assertThatThrownBy(() -> DatabaseUrl.parse("postgresql:///d", env))
        .hasMessageContainingAll("PGHOST", "Unix socket");
  }

  @Test
  void escapedTextAlwaysReachesTheDriverIntact() {
    Random random = new Random(1);
    for (int i = 0; i < 1_000; i++) {
      String text = "x" + noise(random, 6).replace("password=", "");
      String escaped = URLEncoder.encode(text, UTF_8).replace("+", "%20");
      DatabaseUrl url = parse("postgresql://%1$s:%1$s@h/%1$s".formatted(escaped));
      Properties seen = Driver.parseURL(url.getJdbcUrl(), url.loadProperties());
      for (String key : List.of("user", "password", "PGDBNAME")) {
        assertThat(seen.getProperty(key)).isEqualTo(text);
      }
    }
  }

  @Test
  void anUnescapedPasswordIsNeverShown() {
    Random random = new Random(2);
    for (int i = 0; i < 10_000; i++) {
      String password = noise(random, 3) + SECRET + noise(random, 3);
      if (password.matches("(?s).*/.*\\?(.*&)?\\s*password=.*")) {
        continue; // This makes a well-formed URL of another meaning, which no parser can tell.
      }
      String scheme = random.nextBoolean() ? "postgresql" : "jdbc:postgresql";
      String url =
          scheme + "://u:" + password + "@h" + pick(random, "", "/d", ":1/d?sslmode=require");
      assertThat(outcome(url)).as(url).doesNotContain(SECRET);
    }
  }

  @Test
  void anyTextIsParsedOrRejected() {
    Random random = new Random(3);
    for (int i = 0; i < 10_000; i++) {
      String url =
          pick(random, "postgres://", "jdbc:postgresql:", "jdbc:postgresql://", "")
              + noise(random, 10);
      assertThat(outcome(url)).as(url).containsAnyOf("postgresql://", "databaseUrl");
    }
    assertThat(outcome("postgres://" + "%41:,".repeat(20_000))).startsWith("postgresql://");
  }

  private static String outcome(String url) {
    try {
      DatabaseUrl parsed = parse(url);
      return parsed + " " + parsed.getJdbcUrl();
    } catch (DBOSException e) {
      assertThat(e).hasNoCause();
      return e.getMessage();
    }
  }

  private static String noise(Random random, int mostPieces) {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(mostPieces + 1); i > 0; i--) {
      text.append(
          pick(
              random,
              "@",
              ":",
              "/",
              "?",
              "&",
              "=",
              "#",
              "%",
              "%4",
              "%40",
              ",",
              "[",
              "]",
              "[::1]",
              "+",
              " ",
              "\n",
              "'",
              "\"",
              "\\",
              "$",
              "é",
              "a",
              "12",
              "host=",
              "port=",
              "password=",
              "ssl"));
    }
    return text.toString();
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
