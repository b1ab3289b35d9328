package org.dbos4j.spring;

import org.dbos4j.DBOS;
import org.dbos4j.DBOSListener;
import org.dbos4j.Queue;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.context.SmartLifecycle;

/// Launches DBOS after all beans are created, and drains it before any bean is destroyed. Spring
/// also stops it while a cached test context is inactive.
final class DBOSLifecycle implements SmartLifecycle {
  /// Integrates an optional library with DBOS, immediately before the first launch.
  interface DBOSCustomizer {
    void customize(DBOS dbos);
  }

  /// Lower than the web server, message listeners, schedulers and Spring Integration's adapters,
  /// which submit work to DBOS. Higher than connection factories, which steps use.
  private static final int PHASE = 1;

  private final DBOS dbos;
  private final DurableBeanPostProcessor postProcessor;
  private final SystemDataSource systemDataSource;
  private final ListableBeanFactory beanFactory;
  private boolean prepared;
  private volatile boolean running;

  DBOSLifecycle(
      DBOS dbos,
      DurableBeanPostProcessor postProcessor,
      SystemDataSource systemDataSource,
      ListableBeanFactory beanFactory) {
    this.dbos = dbos;
    this.postProcessor = postProcessor;
    this.systemDataSource = systemDataSource;
    this.beanFactory = beanFactory;
  }

  @Override
  public void start() {
    if (!prepared) {
      prepare();
      prepared = true;
    }
    dbos.launch();
    beanFactory.getBeanProvider(DatabaseInspector.class).ifAvailable(DatabaseInspector::clearCache);
    running = true;
  }

  private void prepare() {
    beanFactory.getBeansOfType(Queue.class); // Instantiating a lazy Queue bean registers it.
    beanFactory
        .getBeanProvider(DBOSCustomizer.class)
        .forEach(customizer -> customizer.customize(dbos));
    beanFactory.getBeanProvider(DBOSListener.class).orderedStream().forEach(dbos::addListener);
    postProcessor.registerBeans(
        dbos,
        beanFactory
            .getBeanProvider(TransactionSupport.class)
            .getIfAvailable(() -> new TransactionSupport() {}));
    dbos.disableShutdownHook(); // The hook would not wait for in-flight HTTP requests.
  }

  @Override
  public void stop() {
    running = false;
    dbos.stop();
    systemDataSource.evictConnections();
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  @Override
  public int getPhase() {
    return PHASE;
  }
}
