package org.dbos4j.spring;

import module java.base;

import org.dbos4j.Durable;
import org.dbos4j.Queue;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.springframework.aot.AotDetector;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.context.annotation.Import;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/// The application that [AotTest] processes.
@Import({AotApplication.Ledger.class, AotApplication.Orders.class})
@ImportAutoConfiguration({
  DataSourceAutoConfiguration.class,
  DataSourceTransactionManagerAutoConfiguration.class,
  TransactionAutoConfiguration.class,
  DBOSAutoConfiguration.class
})
public class AotApplication {
  static class Ledger {
    @Step
    @Transactional
    public boolean isDurableAndTransactional() {
      return !Durable.idempotencyKey().isEmpty()
          && TransactionSynchronizationManager.isActualTransactionActive();
    }
  }

  static class Orders {
    private final Queue shipping;
    @Autowired private Ledger ledger;

    Orders(@Qualifier("shipping") Queue shipping) {
      this.shipping = shipping;
    }

    @Workflow
    public boolean ship() {
      return ledger.isDurableAndTransactional();
    }

    boolean place() {
      return shipping.enqueue(() -> ship()).result(Duration.ofSeconds(30));
    }
  }

  public static void main(String[] arguments) {
    SpringApplication application = new SpringApplication(AotApplication.class);
    application.setMainApplicationClass(AotApplication.class);
    application.setWebApplicationType(WebApplicationType.NONE);
    application.setRegisterShutdownHook(false);
    try (var context = application.run(arguments)) {
      boolean shipped = context.getBean(Orders.class).place();
      System.out.println("aot=" + AotDetector.useGeneratedArtifacts() + " shipped=" + shipped);
    }
  }
}
