package org.dbos4j.spring;

import module java.base;

import org.dbos4j.DBOS;
import org.dbos4j.DBOSException;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.util.ClassUtils;

/// Makes Spring instantiate the durable subclass of each bean that has workflows or steps, and
/// rejects the beans for which that is impossible. Beans are registered immediately before the
/// launch, when circular references are resolved and all proxies exist.
final class DurableBeanPostProcessor
    implements BeanDefinitionRegistryPostProcessor, BeanPostProcessor {
  private final ConfigurableListableBeanFactory beanFactory;
  private final Set<String> subclassedBeanNames = ConcurrentHashMap.newKeySet();
  private final Set<String> durableBeanNames = ConcurrentHashMap.newKeySet();

  DurableBeanPostProcessor(ConfigurableListableBeanFactory beanFactory) {
    this.beanFactory = beanFactory;
  }

  @Override
  public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
    if (DurableBeanAotProcessor.isProcessing()) {
      return;
    }
    for (String beanName : registry.getBeanDefinitionNames()) {
      if (registry.getBeanDefinition(beanName) instanceof AbstractBeanDefinition definition) {
        Class<?> type = resolveConstructedClass(definition);
        if (type != null && DurableTypes.isAnnotated(type)) {
          runForBean(beanName, () -> definition.setBeanClass(DBOS.durableSubclass(type)));
          markSubclassed(beanName);
        }
      }
    }
  }

  /// Records that Spring constructs this bean's durable subclass, which DBOS must then adopt.
  void markSubclassed(String beanName) {
    subclassedBeanNames.add(beanName);
  }

  private @Nullable Class<?> resolveConstructedClass(AbstractBeanDefinition definition) {
    String className = definition.getBeanClassName();
    if (className == null
        || definition.isAbstract()
        || definition.getFactoryMethodName() != null
        || definition.getInstanceSupplier() != null) {
      return null;
    } else if (definition.hasBeanClass()) {
      return definition.getBeanClass();
    }
    ClassLoader loader = beanFactory.getBeanClassLoader();
    // className may be an unresolved placeholder. Such a bean is validated when it is created.
    return ClassUtils.isPresent(className, loader)
        ? ClassUtils.resolveClassName(className, loader)
        : null;
  }

  /// Validates the bean before another post-processor can wrap it.
  @Override
  public Object postProcessBeforeInitialization(Object bean, String beanName) {
    return postProcessAfterInitialization(bean, beanName);
  }

  /// The only callback for an object that a `FactoryBean` creates.
  @Override
  public Object postProcessAfterInitialization(Object bean, String beanName) {
    Object target = new ProxyChain(bean).target();
    if (DurableTypes.isAnnotated(target.getClass())) {
      runForBean(beanName, () -> validateAndGetUserClass(beanName, target));
      durableBeanNames.add(beanName);
    }
    return bean;
  }

  private Class<?> validateAndGetUserClass(String beanName, Object target) {
    validateSingleton(beanName);
    Class<?> userClass = DurableTypes.findUserClass(target);
    if (userClass == null) {
      throw new DBOSException(
          ("It was created with `new`, so its calls cannot be intercepted. Let Spring"
                  + " construct it, with @Component or @Import, or return dbos.register(%s.class,"
                  + " arguments) from its @Bean method.")
              .formatted(ClassUtils.getUserClass(target).getSimpleName()));
    }
    return userClass;
  }

  private void validateSingleton(String beanName) {
    if (!beanFactory.containsBean(beanName) || !beanFactory.isSingleton(beanName)) {
      throw new DBOSException(
          "It is not a singleton, so a recovered workflow would have no unique instance to"
              + " run on. Remove its scope, and pass per-call state as arguments.");
    }
  }

  /// Registers every durable bean, lazy ones too, since recovery may need them immediately.
  void registerBeans(DBOS dbos, TransactionSupport transactions) {
    for (String beanName : beanFactory.getBeanDefinitionNames()) {
      BeanDefinition definition = beanFactory.getBeanDefinition(beanName);
      Class<?> type = definition.isAbstract() ? null : beanFactory.getType(beanName, false);
      if (subclassedBeanNames.contains(beanName)
          || (type != null && DurableTypes.isAnnotated(type))) {
        runForBean(beanName, () -> validateSingleton(beanName));
        // A dependency of a post-processor is created without the callbacks above. So is a mock,
        // which is not registered.
        if (DurableTypes.findUserClass(new ProxyChain(beanFactory.getBean(beanName)).target())
            != null) {
          durableBeanNames.add(beanName);
        }
      }
    }
    SpringStepAdvice advice = new SpringStepAdvice(transactions);
    for (String beanName : durableBeanNames) {
      ProxyChain bean = new ProxyChain(beanFactory.getBean(beanName));
      runForBean(beanName, () -> registerBean(dbos, beanName, bean, advice));
    }
    dbos.adviseSteps(advice);
  }

  private void registerBean(DBOS dbos, String beanName, ProxyChain bean, SpringStepAdvice advice) {
    if (!DurableTypes.isAnnotated(bean.target().getClass())) {
      throw new DBOSException(
          "It is wrapped in a "
              + bean.target().getClass().getName()
              + ", which is not a Spring AOP proxy. Exclude the bean from that wrapper.");
    }
    advice.moveAdviceIntoSteps(bean, validateAndGetUserClass(beanName, bean.target()));
    if (subclassedBeanNames.contains(beanName)) {
      dbos.adopt(bean.target(), null);
    }
  }

  /// Runs `action`, and adds `beanName` to the message of a [DBOSException] that it throws.
  private static void runForBean(String beanName, Runnable action) {
    try {
      action.run();
    } catch (DBOSException e) {
      // Omit the cause: Boot reports the root cause, whose message lacks beanName.
      throw new DBOSException(
          "The bean '" + beanName + "' cannot be made durable. " + e.getMessage());
    }
  }
}
