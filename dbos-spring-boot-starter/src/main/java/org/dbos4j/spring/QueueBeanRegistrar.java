package org.dbos4j.spring;

import org.dbos4j.DBOS;
import org.dbos4j.Queue;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.support.AutowireCandidateQualifier;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.env.Environment;

/// Registers a [Queue] bean for each `dbos.queues.NAME` property.
final class QueueBeanRegistrar implements BeanDefinitionRegistryPostProcessor {
  private final Environment environment;
  private final BeanFactory beanFactory;

  QueueBeanRegistrar(Environment environment, BeanFactory beanFactory) {
    this.environment = environment;
    this.beanFactory = beanFactory;
  }

  @Override
  public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
    if (DurableBeanAotProcessor.isProcessing()) {
      return; // The queues are registered at run time, with that environment's limits.
    }
    StrictPropertyBinder.bindQueues(environment)
        .forEach((name, limits) -> {
          RootBeanDefinition definition =
              new RootBeanDefinition(
                  Queue.class,
                  () -> beanFactory.getBean(DBOS.class).queue(name).limits(limits).register());
          definition.addQualifier(new AutowireCandidateQualifier(Qualifier.class, name));
          // A queue often has the same name as a service bean, such as "orders".
          String beanName = registry.isBeanNameInUse(name) ? "dbos.queues." + name : name;
          registry.registerBeanDefinition(beanName, definition);
        });
  }
}
