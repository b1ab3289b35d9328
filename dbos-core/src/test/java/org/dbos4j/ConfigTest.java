package org.dbos4j;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.dbos4j.Config.PollingConcurrency;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

class ConfigTest {
  @Test
  void accessorsAreDeclaredByPublicTypesSoThatReflectionCanCallThem() {
    assertThat(List.of(Config.class, ClientConfig.class))
        .flatMap(type -> List.of(type.getMethods()))
        .allMatch(
            method -> Modifier.isPublic(((Method) method).getDeclaringClass().getModifiers()));
  }

  @Test
  void optionsDoNotPrintUserData() {
    assertThat(WorkflowOptions.id("order").message("card", "4242").toString())
        .doesNotContain("4242");
  }

  private static final String URL = "postgresql://ann:hunter2@db/shop?sslpassword=hunter2";

  private record Named(String name) implements Serializer {
    @Override
    public String serialize(Object value, Type type) {
      return String.valueOf(value);
    }

    @Override
    public Object deserialize(String text, Type type) {
      return text;
    }
  }

  @Test
  void hasTheDocumentedDefaults() {

    assertThat(Config.fromEnv("shop", Map.of()))
        .isEqualTo(
            new Config(
                "shop",
                new DatabaseSettings(
                    null,
                    null,
                    10,
                    "dbos",
                    Serializer.json(),
                    true,
                    PollingConcurrency.halfThePool(),
                    ofSeconds(1),
                    ofMillis(10),
                    ofSeconds(60),
                    64 << 20),
                null,
                "local",
                true,
                null,
                ofSeconds(30),
                ofSeconds(10),
                10_000,
                ofSeconds(10),
                null));
    assertThat(ClientConfig.of(URL))
        .isEqualTo(
            new ClientConfig(
                null,
                new DatabaseSettings(
                    URL,
                    null,
                    5,
                    "dbos",
                    Serializer.json(),
                    false,
                    PollingConcurrency.halfThePool(),
                    ofSeconds(1),
                    ofMillis(10),
                    ofSeconds(60),
                    64 << 20)));
  }

  @Test
  void readsTheEnvironmentAndTakesBlankForUnset() {
    var env = Map.of("DBOS_SYSTEM_DATABASE_URL", URL, "DBOS__APPVERSION", "7\n", "DBOS__VMID", "a");
    assertThat(Config.fromEnv("shop", env))
        .extracting(Config::databaseUrl, Config::appVersion, Config::executorId)
        .containsExactly(URL, "7", "a");
    assertThat(ClientConfig.fromEnv(env)).isEqualTo(ClientConfig.of(URL));

    var blank = Map.of("DBOS_SYSTEM_DATABASE_URL", "", "DBOS__APPVERSION", " ", "DBOS__VMID", "");
    assertThat(Config.fromEnv("shop", blank)).isEqualTo(Config.fromEnv("shop", Map.of()));
  }

  @Test
  void toBuilderKeepsEverySetting() {
    Config config =
        new Config(
            "shop",
            new DatabaseSettings(
                URL,
                null,
                3,
                "a\"b",
                new Named("x"),
                false,
                PollingConcurrency.atMost(2),
                ofMillis(1),
                ZERO,
                null,
                5),
            "v",
            "e",
            false,
            List.of("q"),
            ofMillis(2),
            ofMillis(500),
            4,
            ofMillis(3),
            ofDays(1));
    assertThat(config.toBuilder().build()).isEqualTo(config);
    ClientConfig client =
        new ClientConfig(
            "shop",
            new DatabaseSettings(
                null,
                new PGSimpleDataSource(),
                3,
                "s",
                new Named("x"),
                true,
                PollingConcurrency.unlimited(),
                ofMillis(1),
                ZERO,
                ofMillis(2),
                5));
    assertThat(client.toBuilder().build()).isEqualTo(client);
  }

  @Test
  void errorsNameTheSetting() {
    for (String name : Arrays.asList(null, "ab", "Shop", "my shop", "a".repeat(257), URL)) {
      assertRejected("appName", b -> b.appName(name));
    }
    for (String schema : Arrays.asList(null, "", "é".repeat(32), "a\0", "pg_dbos")) {
      assertRejected("schema", b -> b.schema(schema));
    }
    assertRejected("databaseUrl", b -> b.databaseUrl("mysql://ann:hunter2@db"));
    assertRejected("dataSource", b -> b.databaseUrl(URL).dataSource(new PGSimpleDataSource()));
    assertRejected("appVersion", b -> b.appVersion(" "));
    assertRejected("executorId", b -> b.executorId(""));
    assertRejected("maxConnections", b -> b.maxConnections(0));
    assertRejected("serializer", b -> b.serializer(new Named("My JSON")));
    assertRejected("listenQueues", b -> b.listenQueues(Arrays.asList("a", null)));
    assertRejected("pollingConcurrency", b -> b.pollingConcurrency(PollingConcurrency.atMost(0)));
    assertRejected("outcomePollInterval", b -> b.outcomePollInterval(ZERO));
    assertRejected("notificationCoalesce", b -> b.notificationCoalesce(ofMillis(-1)));
    assertRejected("idleTransactionTimeout", b -> b.idleTransactionTimeout(ZERO));
    assertRejected("idleTransactionTimeout", b -> b.idleTransactionTimeout(ofDays(25)));
    assertRejected("schedulerPollingInterval", b -> b.schedulerPollingInterval(ZERO));
    assertRejected("leaseDuration", b -> b.leaseDuration(ofMillis(499)));
    assertRejected("maxLoadedWorkflows", b -> b.maxLoadedWorkflows(0));
    assertRejected("shutdownTimeout", b -> b.shutdownTimeout(ofSeconds(Long.MAX_VALUE)));
    assertRejected("retention", b -> b.retention(ZERO));
    assertRejected("maxValueBytes", b -> b.maxValueBytes(0));
    assertThatThrownBy(() -> ClientConfig.builder().appName("X").build())
        .hasMessageContaining("appName");
    assertThatThrownBy(() -> ClientConfig.builder().outcomePollInterval(ZERO).build())
        .hasMessageContaining("outcomePollInterval");
  }

  private static void assertRejected(String setting, Consumer<Config.Builder> invalidChange) {
    assertThatThrownBy(
            () -> {
              Config.Builder builder = Config.builder("shop");
              invalidChange.accept(builder);
              builder.build();
            })
        .isInstanceOf(InvalidSettingException.class)
        .hasMessageContaining(setting)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void printsEverySettingAndNoPassword() {
    for (Record config : List.of(Config.of("shop", URL), ClientConfig.of(URL))) {
      assertThat(config.toString()).contains("ann@db:").doesNotContain("hunter2");
      Stream.of(config.getClass(), DatabaseSettings.class)
          .flatMap(type -> Arrays.stream(type.getRecordComponents()))
          .filter(component -> !component.getName().equals("dataSource"))
          .forEach(component -> assertThat(config.toString()).contains(component.getName() + "="));
    }
    var dataSourceWithSecret =
        new PGSimpleDataSource() {
          @Override
          public String toString() {
            return URL;
          }
        };
    assertThat(Config.builder("shop").dataSource(dataSourceWithSecret).build().toString())
        .doesNotContain("hunter2");
  }

  @Test
  void copiesTheQueueList() {
    List<String> queues = new ArrayList<>(List.of("a"));
    Config config = Config.builder("shop").listenQueues(queues).build();
    queues.clear();
    assertThat(config.listenQueues()).containsExactly("a");
  }

  @Test
  void pollingConcurrencyIsNeverZero() {
    assertThat(PollingConcurrency.halfThePool().limit(10)).isEqualTo(5);
    assertThat(PollingConcurrency.halfThePool().limit(1)).isEqualTo(1);
    assertThat(PollingConcurrency.atMost(7).limit(2)).isEqualTo(7);
    assertThat(PollingConcurrency.unlimited().limit(2)).isEqualTo(Integer.MAX_VALUE);
  }
}
