package org.dbos4j.spring;

import module java.base;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.dbos4j.DBOSException;
import org.dbos4j.SqlCall;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/// Gives a step one transaction. A `@Transactional` step checkpoints in Spring's. Inside
/// `Durable.transaction`, Spring's JDBC classes use the step's, and Spring cannot begin another.
final class JdbcTransactionSupport implements TransactionSupport, TransactionExecutionListener {
  private static final String REMEDY =
      " It would commit separately from the step's checkpoint. Use the connection that the lambda"
          + " receives, or replace Durable.transaction with a @Step @Transactional method.";

  /// Not a `ScopedValue`: like Spring's transactions, it must not reach a forked thread.
  private static final ThreadLocal<@Nullable Boolean> IN_DURABLE_TRANSACTION = new ThreadLocal<>();

  private final StepTransactionResolver resolver;
  private final List<DataSource> dataSources;
  private final @Nullable DataSource systemSource;

  /// @param systemSource the application's `DataSource` that selects the system database, if any
  private JdbcTransactionSupport(
      StepTransactionResolver resolver,
      List<DataSource> dataSources,
      @Nullable DataSource systemSource) {
    this.resolver = resolver;
    this.dataSources = dataSources;
    this.systemSource = systemSource;
  }

  static JdbcTransactionSupport install(
      ListableBeanFactory beans, DatabaseInspector databases, @Nullable DataSource systemSource) {
    List<DataSource> dataSources =
        beans.getBeansOfType(DataSource.class, false, true).values().stream()
            .flatMap(JdbcTransactionSupport::streamDelegates)
            .toList();
    var support =
        new JdbcTransactionSupport(
            new StepTransactionResolver(databases), dataSources, systemSource);
    beans
        .getBeansOfType(TransactionManager.class, false, true)
        .values()
        .forEach(manager -> {
          if (new ProxyChain(manager).target() instanceof ConfigurableTransactionManager target) {
            target.addListener(support);
          }
        });
    return support;
  }

  /// `dataSource` and the data sources that it wraps, from the outermost.
  private static Stream<DataSource> streamDelegates(DataSource dataSource) {
    DataSource target =
        dataSource instanceof DelegatingDataSource wrapper ? wrapper.getTargetDataSource() : null;
    return Stream.concat(
        Stream.of(dataSource), target == null ? Stream.empty() : streamDelegates(target));
  }

  @Override
  public List<Object> adaptInterceptors(Object target, Method step, List<Object> interceptors) {
    List<Object> adapted = new ArrayList<>(interceptors);
    for (int i = 0; i < adapted.size(); i++) {
      if (adapted.get(i) instanceof TransactionInterceptor transactions) {
        var checkpointing = new CheckpointingInterceptor(transactions, resolver, target, step);
        checkpointing.checkTransactionManager();
        adapted.set(i, checkpointing);
        break;
      }
    }
    return adapted;
  }

  @Override
  public @Nullable Object runInDurableTransaction(
      Connection connection, @Nullable DataSource otherDatabase, SqlCall<?> code)
      throws SQLException {
    DataSource own = otherDatabase == null ? systemSource : otherDatabase;
    List<DataSource> bound = new ArrayList<>();
    IN_DURABLE_TRANSACTION.set(true);
    try {
      for (DataSource dataSource :
          Stream.concat(dataSources.stream(), Stream.ofNullable(own)).toList()) {
        if (!TransactionSynchronizationManager.hasResource(dataSource)) {
          TransactionSynchronizationManager.bindResource(
              dataSource,
              own != null && isSameSource(dataSource, own)
                  ? new ConnectionHolder(connection)
                  : new ConnectionHolder(JdbcTransactionSupport::rejectConnection));
          bound.add(dataSource);
        }
      }
      return code.call(connection);
    } finally {
      bound.forEach(TransactionSynchronizationManager::unbindResourceIfPossible);
      IN_DURABLE_TRANSACTION.remove();
    }
  }

  private static boolean isSameSource(DataSource first, DataSource second) {
    return streamDelegates(first).anyMatch(second::equals)
        || streamDelegates(second).anyMatch(first::equals);
  }

  private static Connection rejectConnection() {
    throw new DBOSException("Durable.transaction cannot use another DataSource." + REMEDY);
  }

  @Override
  public void beforeBegin(TransactionExecution transaction) {
    if (IN_DURABLE_TRANSACTION.get() != null) {
      throw new DBOSException(
          "Spring cannot begin the transaction '%s' inside Durable.transaction.%s"
              .formatted(transaction.getTransactionName(), REMEDY));
    }
  }
}
