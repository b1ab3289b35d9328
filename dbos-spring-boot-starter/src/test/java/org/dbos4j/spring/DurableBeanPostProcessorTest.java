package org.dbos4j.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.THROWABLE;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.stream.Stream;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSException;
import org.dbos4j.Durable;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.transaction.annotation.Transactional;

@WithPostgres
class DurableBeanPostProcessorTest {
  static class BaseBean {
    @Step
    public String getKey() {
      return Durable.idempotencyKey(); // Throws unless the call was intercepted.
    }

    @Workflow
    public boolean run() {
      return !getKey().isEmpty();
    }
  }

  static class Injected extends BaseBean {
    private final String version;
    @Autowired DBOS dbos;

    Injected(@Value("${dbos.app-version}") String version) {
      this.version = version;
    }

    String describe() {
      return dbos.config().appName() + version;
    }
  }

  @Lazy
  static class LazyBean extends BaseBean {}

  static class FromFactory extends BaseBean {}

  @Configuration
  static class FactoryConfiguration extends BaseBean {
    @Bean
    @Lazy
    FromFactory fromFactory(DBOS dbos) {
      return dbos.register(FromFactory.class);
    }
  }

  static class CircularCached extends BaseBean {
    @Autowired CircularCaller caller;

    @Override
    @Cacheable("keys")
    public String getKey() {
      return super.getKey();
    }
  }

  static class CircularCaller extends BaseBean {
    @Autowired CircularCached cached;

    @Override
    public boolean run() {
      return cached.getKey().equals(cached.getKey()); // The keys of two steps differ unless cached.
    }
  }

  static class SelfInjected extends BaseBean {
    private final SelfInjected self;

    SelfInjected(@Lazy SelfInjected self) {
      this.self = self;
    }

    @Override
    public boolean run() {
      return !self.getKey().isEmpty();
    }
  }

  @EnableCaching
  @EnableAsync
  static class ProxyConfiguration {
    @Bean
    CacheManager caches() {
      return new ConcurrentMapCacheManager();
    }
  }

  @Test
  void everyKindOfSingletonBecomesDurable(TestDatabase database) {
    Class<?>[] beans = {
      ProxyConfiguration.class,
      Injected.class,
      LazyBean.class,
      FactoryConfiguration.class,
      CircularCached.class,
      CircularCaller.class,
      SelfInjected.class
    };
    try (var app = TestContextBuilder.withUrl(database).start(beans)) {
      assertThat(app.getBeansOfType(BaseBean.class))
          .hasSize(7)
          .allSatisfy((name, bean) -> assertThat(bean.run()).as(name).isTrue());
      assertThat(app.getBean(Injected.class).describe()).isEqualTo("shop1");
    }
  }

  @Test
  void mockCanReplaceDurableBean(TestDatabase database) {
    BaseBean mock = new BaseBean();
    TestContextBuilder builder =
        TestContextBuilder.withUrl(database)
            .customize(app ->
                app.addBeanFactoryPostProcessor(
                    beanFactory -> beanFactory.registerSingleton("baseBean", mock)));
    try (var app = builder.start(BaseBean.class)) {
      assertThat(app.getBean(BaseBean.class)).isSameAs(mock);
    }
  }

  static final class Final extends BaseBean {}

  @Scope("prototype")
  static class Prototype extends BaseBean {}

  @Scope(value = "request", proxyMode = ScopedProxyMode.TARGET_CLASS)
  static class Scoped extends BaseBean {}

  static class CreatedWithNew {
    @Bean
    Object hidden() {
      return new BaseBean();
    }
  }

  static class LazilyCreatedWithNew {
    @Bean
    @Lazy
    BaseBean late() {
      return new BaseBean();
    }
  }

  static class NonDurableField extends BaseBean {
    final BaseBean helper = new BaseBean();
  }

  static class AsyncStep {
    @Step
    @Async
    public void sendMail() {}
  }

  static class AsyncWorkflow {
    @Workflow
    @Async
    public void sendMail() {}
  }

  static class CachedWorkflow {
    @Workflow
    @Cacheable("prices")
    public int getPrice() {
      return 1;
    }
  }

  static class NoTransactionManager {
    @Step
    @Transactional
    public void save() {}
  }

  static Stream<Arguments> invalidBeans() {
    return Stream.of(
        arguments(Final.class, "'final'", "Remove `final`"),
        arguments(Prototype.class, "'prototype'", "not a singleton"),
        arguments(Scoped.class, "'scopedTarget.scoped'", "not a singleton"),
        arguments(CreatedWithNew.class, "'hidden'", "dbos.register(BaseBean.class, arguments)"),
        arguments(LazilyCreatedWithNew.class, "'late'", "created with `new`"),
        arguments(NonDurableField.class, "'nonDurableField'", "field `helper`"),
        arguments(AsyncStep.class, "'asyncStep'", "Durable.async"),
        arguments(AsyncWorkflow.class, "'asyncWorkflow'", "dbos.start"),
        arguments(CachedWorkflow.class, "'cachedWorkflow'", "Cache its steps"),
        arguments(NoTransactionManager.class, "'noTransactionManager'", "transaction manager"));
  }

  @ParameterizedTest
  @MethodSource("invalidBeans")
  void invalidBeanFailsStartup(
      Class<?> bean, String name, String expectedAdvice, TestDatabase database) {
    assertThatThrownBy(
            () -> TestContextBuilder.withUrl(database).start(ProxyConfiguration.class, bean))
        .extracting(NestedExceptionUtils::getMostSpecificCause, THROWABLE)
        .isInstanceOf(DBOSException.class)
        .hasMessageContainingAll(name, expectedAdvice);
  }
}
