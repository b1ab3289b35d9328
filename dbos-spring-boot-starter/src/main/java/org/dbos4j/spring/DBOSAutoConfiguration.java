package org.dbos4j.spring;

import io.micrometer.core.instrument.MeterRegistry;
import io.opentelemetry.api.OpenTelemetry;
import javax.sql.DataSource;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSException;
import org.dbos4j.DBOSListener;
import org.dbos4j.Queue;
import org.dbos4j.Serializer;
import org.dbos4j.micrometer.DBOSMetrics;
import org.dbos4j.opentelemetry.DBOSTracing;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/// Supplies a [DBOS] bean that launches and drains with the context. A [Config] bean replaces the
/// `dbos.*` settings; [Serializer] and [DBOSListener] beans are used.
@AutoConfiguration
@Import(HealthConfiguration.class)
public final class DBOSAutoConfiguration {
  static final String CONNECTION_HOLDER_CLASS =
      "org.springframework.jdbc.datasource.ConnectionHolder";

  DBOSAutoConfiguration() {}

  @Bean
  static DurableBeanPostProcessor dbosDurableBeanPostProcessor(
      ConfigurableListableBeanFactory beanFactory) {
    return new DurableBeanPostProcessor(beanFactory);
  }

  @Bean
  static QueueBeanRegistrar dbosQueueBeanRegistrar(
      Environment environment, BeanFactory beanFactory) {
    return new QueueBeanRegistrar(environment, beanFactory);
  }

  @Bean
  SystemDataSource dbosSystemDataSource() {
    return new SystemDataSource();
  }

  @Bean
  @ConditionalOnMissingBean
  Config dbosConfig(
      Environment environment,
      ObjectProvider<DataSource> dataSources,
      SystemDataSource systemDataSource,
      ObjectProvider<Serializer> serializer) {
    return ConfigMapper.createConfig(environment, dataSources, systemDataSource).toBuilder()
        .serializer(serializer.getIfAvailable(Serializer::json))
        .build();
  }

  @Bean
  DBOS dbos(Config config, Environment environment) {
    DBOS dbos = new DBOS(config);
    dbos.resolvePlaceholders(text -> {
      try {
        return environment.resolveRequiredPlaceholders(text);
      } catch (IllegalArgumentException e) {
        throw new DBOSException(String.valueOf(e.getMessage()), e);
      }
    });
    return dbos;
  }

  @Bean
  DBOSLifecycle dbosLifecycle(
      DBOS dbos,
      DurableBeanPostProcessor postProcessor,
      SystemDataSource systemDataSource,
      ListableBeanFactory beanFactory) {
    return new DBOSLifecycle(dbos, postProcessor, systemDataSource, beanFactory);
  }

  // The customizers resolve their beans at launch, so they need no ordering relative to other
  // auto-configurations.

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = CONNECTION_HOLDER_CLASS)
  static class JdbcConfiguration {
    @Bean
    DatabaseInspector dbosDatabaseInspector(Config config) {
      return new DatabaseInspector(config);
    }

    @Bean
    TransactionSupport dbosTransactionSupport(
        ListableBeanFactory beanFactory,
        DatabaseInspector databases,
        SystemDataSource systemDataSource,
        Config config) {
      DataSource origin = systemDataSource.getOrigin();
      return JdbcTransactionSupport.install(
          beanFactory, databases, origin == null ? config.dataSource() : origin);
    }

    @Bean
    DBOSLifecycle.DBOSCustomizer dbosTransactions(
        Environment environment, DatabaseInspector databases) {
      return dbos -> {
        if (StrictPropertyBinder.bindAll(environment).joinTransactions()) {
          dbos.joinTransactions(new TransactionConnectionResolver(databases)::resolveConnection);
        }
      };
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass({MeterRegistry.class, DBOSMetrics.class})
  static class MetricsConfiguration {
    @Bean
    DBOSLifecycle.DBOSCustomizer dbosMetrics(
        ObjectProvider<MeterRegistry> registries, ObjectProvider<Queue> queues) {
      return dbos ->
          registries.ifUnique(registry -> {
            DBOSMetrics metrics = new DBOSMetrics(registry);
            dbos.addListener(metrics);
            queues.forEach(metrics::monitor);
          });
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass({OpenTelemetry.class, DBOSTracing.class})
  static class TracingConfiguration {
    @Bean
    DBOSLifecycle.DBOSCustomizer dbosTracing(ObjectProvider<OpenTelemetry> telemetry) {
      return dbos ->
          telemetry.ifUnique(openTelemetry -> dbos.addListener(new DBOSTracing(openTelemetry)));
    }
  }
}
