package org.dbos4j.spring;

import module java.base;

import javax.sql.DataSource;
import org.dbos4j.Config;
import org.dbos4j.Config.PollingConcurrency;
import org.dbos4j.DBOSException;
import org.dbos4j.InvalidSettingException;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/// Maps [DBOSProperties] to a [Config].
final class ConfigMapper {
  private static final boolean SPRING_JDBC_PRESENT =
      ClassUtils.isPresent(
          DBOSAutoConfiguration.CONNECTION_HOLDER_CLASS, ConfigMapper.class.getClassLoader());

  private ConfigMapper() {}

  static Config createConfig(
      Environment environment,
      ObjectProvider<DataSource> dataSources,
      SystemDataSource systemDataSource) {
    Config config;
    try {
      config = applyProperties(environment);
    } catch (InvalidSettingException e) {
      // Omit the cause: Boot reports the root cause, whose message lacks the property name.
      throw new DBOSException(describeProperty(e.setting()) + " " + e.reason());
    }
    if (config.appVersion() == null) {
      throw new DBOSException(
          "Set dbos.app-version (or DBOS__APPVERSION), and change it whenever a deploy"
              + " changes the steps of a workflow.");
    }
    if (config.databaseUrl() != null) {
      return config;
    }
    DataSource dataSource = dataSources.getIfUnique();
    if (dataSource == null) {
      throw new DBOSException(
          "No system database is configured. Set dbos.database-url, define exactly one"
              + " DataSource bean, or mark one DataSource bean @Primary.");
    }
    DataSource target =
        SPRING_JDBC_PRESENT
            ? TransactionConnectionResolver.unwrapDataSource(dataSource)
            : dataSource;
    return config.toBuilder()
        .dataSource(systemDataSource.deriveFrom(target, config.maxConnections()))
        .build();
  }

  private static Config applyProperties(Environment environment) {
    DBOSProperties properties = StrictPropertyBinder.bindAll(environment);
    Config.Builder builder =
        Config.fromEnv(
            StringUtils.hasText(properties.appName())
                ? properties.appName()
                : StrictPropertyBinder.bindApplicationName(environment))
            .toBuilder();
    setIfPresent(properties.databaseUrl(), builder::databaseUrl);
    setIfPresent(properties.appVersion(), builder::appVersion);
    setIfPresent(properties.executorId(), builder::executorId);
    setIfPresent(properties.maxConnections(), builder::maxConnections);
    setIfPresent(properties.schema(), builder::schema);
    setIfPresent(properties.migrate(), builder::migrate);
    setIfPresent(properties.useListenNotify(), builder::useListenNotify);
    setIfPresent(properties.listenQueues(), builder::listenQueues);
    setIfPresent(
        properties.pollingConcurrency(),
        value -> builder.pollingConcurrency(parsePollingConcurrency(value.strip())));
    setIfPresent(properties.outcomePollInterval(), builder::outcomePollInterval);
    setIfPresent(properties.notificationCoalesce(), builder::notificationCoalesce);
    setIfPresent(
        properties.idleTransactionTimeout(),
        timeout -> builder.idleTransactionTimeout(nullIfZero(timeout)));
    setIfPresent(properties.schedulerPollingInterval(), builder::schedulerPollingInterval);
    setIfPresent(properties.leaseDuration(), builder::leaseDuration);
    setIfPresent(properties.maxLoadedWorkflows(), builder::maxLoadedWorkflows);
    setIfPresent(properties.shutdownTimeout(), builder::shutdownTimeout);
    setIfPresent(properties.retention(), builder::retention);
    setIfPresent(
        properties.maxValueBytes(),
        size ->
            builder.maxValueBytes(
                Math.clamp(size.toBytes(), Integer.MIN_VALUE, Integer.MAX_VALUE)));
    return builder.build();
  }

  /// Treats a blank string, such as the value of the placeholder `${URL:}`, as unset.
  private static <T> void setIfPresent(@Nullable T value, Consumer<T> setter) {
    if (value != null && !(value instanceof String text && text.isBlank())) {
      setter.accept(value);
    }
  }

  private static PollingConcurrency parsePollingConcurrency(String value) {
    if (value.matches("\\d{1,9}")) {
      return PollingConcurrency.atMost(Integer.parseInt(value));
    }
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "unlimited" -> PollingConcurrency.unlimited();
      case "default" -> PollingConcurrency.halfThePool();
      default ->
          throw new InvalidSettingException(
              "pollingConcurrency", "must be a number or unlimited, but was " + value);
    };
  }

  private static @Nullable Duration nullIfZero(Duration duration) {
    return duration.isZero() ? null : duration;
  }

  private static String describeProperty(String setting) {
    return setting.equals("appName")
        ? "dbos.app-name, which defaults to spring.application.name,"
        : "dbos." + DataObjectPropertyName.toDashedForm(setting);
  }
}
