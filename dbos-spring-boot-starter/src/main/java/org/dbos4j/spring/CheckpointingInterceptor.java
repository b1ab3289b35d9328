package org.dbos4j.spring;

import module java.base;

import java.sql.Connection;
import java.sql.SQLException;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.dbos4j.StepTransaction;
import org.dbos4j.spring.SpringStepAdvice.StepInvocation;
import org.dbos4j.spring.StepTransactionResolver.Supported;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ReflectiveMethodInvocation;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ReflectionUtils;

/// Replaces the transaction interceptor of one step, and records the step's outcome in the
/// transaction that it begins.
final class CheckpointingInterceptor implements MethodInterceptor {
  private interface Joinpoint {
    @Nullable Object proceed() throws Throwable;
  }

  private static final Set<Integer> BEGINNING_PROPAGATIONS =
      Set.of(
          TransactionDefinition.PROPAGATION_REQUIRED,
          TransactionDefinition.PROPAGATION_REQUIRES_NEW,
          TransactionDefinition.PROPAGATION_NESTED);

  private final TransactionInterceptor transactions;
  private final StepTransactionResolver resolver;
  private final Object target;
  private final Method step;
  private final String stepName;
  private final @Nullable TransactionAttribute attribute;

  CheckpointingInterceptor(
      TransactionInterceptor transactions,
      StepTransactionResolver resolver,
      Object target,
      Method step) {
    this.transactions = transactions;
    this.resolver = resolver;
    this.target = target;
    this.step = step;
    stepName = step.getDeclaringClass().getSimpleName() + "." + step.getName();
    var source = transactions.getTransactionAttributeSource();
    attribute =
        source == null
            ? null
            : source.getTransactionAttribute(step, AopUtils.getTargetClass(target));
  }

  private static boolean beginsWritableTransaction(TransactionAttribute attribute) {
    return !attribute.isReadOnly()
        && BEGINNING_PROPAGATIONS.contains(attribute.getPropagationBehavior());
  }

  /// Logs a warning if the step's transactions cannot record its outcome.
  void checkTransactionManager() {
    if (attribute == null || !beginsWritableTransaction(attribute)) {
      return;
    }
    // Spring selects the manager by the annotation's qualifier, and then by the class's.
    String qualifier =
        attribute.getQualifier()
            + " "
            + BeanFactoryAnnotationUtils.getQualifierValue(AopUtils.getTargetClass(target));
    resolver.probe(
        stepName,
        qualifier,
        probe -> {
          try {
            runInTransaction(
                target,
                new Object[step.getParameterCount()],
                () -> {
                  probe.run();
                  return null;
                });
          } catch (Throwable e) {
            ReflectionUtils.rethrowRuntimeException(e);
          }
        });
  }

  @Override
  public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
    if (attribute == null || !beginsWritableTransaction(attribute)) {
      return transactions.invoke(invocation);
    }
    StepInvocation call = (StepInvocation) invocation;
    return call.code.transact(transaction ->
        runInTransaction(
            call.getProxy(),
            call.getArguments(),
            () -> runCode(transaction, call.invocableClone())));
  }

  private @Nullable Object runInTransaction(
      Object proxy, @Nullable Object[] arguments, Joinpoint joinpoint) throws Throwable {
    return new ReflectiveMethodInvocation(
        proxy, target, step, arguments, target.getClass(), List.of(transactions)) {
      @Override
      protected @Nullable Object invokeJoinpoint() throws Throwable {
        return joinpoint.proceed();
      }
    }.proceed();
  }

  private @Nullable Object runCode(StepTransaction transaction, MethodInvocation code)
      throws Throwable {
    TransactionStatus status = TransactionInterceptor.currentTransactionStatus();
    if (!enlist(transaction, status)) {
      return code.proceed();
    }
    Object result;
    try {
      result = code.proceed();
    } catch (Throwable failure) {
      // Spring commits after a checked exception, and after one that noRollbackFor names.
      registerBeforeCommit(status, () -> transaction.recordFailure(failure));
      throw failure;
    }
    registerBeforeCommit(status, () -> transaction.recordResult(result));
    return result;
  }

  private boolean enlist(StepTransaction transaction, TransactionStatus status) {
    if (status.isNewTransaction() && resolver.resolve(stepName) instanceof Supported supported) {
      registerRollback(supported.connection());
      transaction.enlist(supported.connection(), supported.otherDatabase());
      return true;
    }
    transaction.enlist(null, null);
    return false;
  }

  /// Spring skips its rollback if a `beforeCommit` callback throws a `TransactionException`.
  /// Restoring autocommit would then commit the step's writes without its checkpoint.
  private static void registerRollback(Connection connection) {
    TransactionSynchronizationManager.registerSynchronization(
        new TransactionSynchronization() {
          @Override
          public void afterCompletion(int status) {
            try {
              if (status == STATUS_UNKNOWN) {
                connection.rollback();
              }
            } catch (SQLException _) {
              // The connection is closed, so the server rolls back.
            }
          }
        });
  }

  /// The callback runs last, since it is registered last and has the lowest precedence. The flush
  /// assigns generated values to the result, and keeps the lock that the checkpoint takes short.
  private static void registerBeforeCommit(TransactionStatus status, Runnable recordOutcome) {
    TransactionSynchronizationManager.registerSynchronization(
        new TransactionSynchronization() {
          @Override
          public void beforeCommit(boolean readOnly) {
            status.flush();
            recordOutcome.run();
          }
        });
  }
}
