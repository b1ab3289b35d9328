package org.dbos4j.spring;

import module java.base;

import org.dbos4j.DBOSException;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;

/// Rejects advice that cannot work on a workflow or a step. Interceptor types are matched by name,
/// because they may be missing from the class path.
final class AdviceValidator {
  private static final String TRANSACTION_INTERCEPTOR =
      "org.springframework.transaction.interceptor.TransactionInterceptor";
  private static final String CACHE_INTERCEPTOR =
      "org.springframework.cache.interceptor.CacheInterceptor";
  private static final String ASYNC_INTERCEPTOR =
      "org.springframework.aop.interceptor.AsyncExecutionInterceptor";

  private AdviceValidator() {}

  static void validateWorkflow(Method workflow, List<Object> interceptors) {
    rejectIf(
        containsInterceptor(interceptors, TRANSACTION_INTERCEPTOR),
        workflow,
        "is a @Workflow, which runs on its own thread, outside any transaction. Move"
            + " @Transactional from the method or its class to the steps");
    rejectIf(
        containsInterceptor(interceptors, CACHE_INTERCEPTOR),
        workflow,
        "is a cached @Workflow, so a start or a replay could skip it. Cache its steps"
            + " instead");
    rejectIf(
        containsInterceptor(interceptors, ASYNC_INTERCEPTOR),
        workflow,
        "is an @Async @Workflow, which a crash could lose. Use dbos.start or a queue" + " instead");
  }

  static void validateStep(Method step, List<Object> interceptors) {
    rejectIf(
        containsInterceptor(interceptors, ASYNC_INTERCEPTOR),
        step,
        "is an @Async @Step, which would be checkpointed before it ran. Use Durable.async"
            + " instead");
    rejectIf(
        (isTransactional(step) || isTransactional(step.getDeclaringClass()))
            && !containsInterceptor(interceptors, TRANSACTION_INTERCEPTOR),
        step,
        "is a @Transactional @Step, but Spring created no transaction proxy for it."
            + " Define a transaction manager, and do not inject this bean into a post-processor");
  }

  private static boolean isTransactional(AnnotatedElement element) {
    MergedAnnotations annotations = MergedAnnotations.from(element, SearchStrategy.TYPE_HIERARCHY);
    return annotations.isPresent("org.springframework.transaction.annotation.Transactional")
        || annotations.isPresent("jakarta.transaction.Transactional");
  }

  private static boolean containsInterceptor(List<Object> interceptors, String className) {
    for (Object interceptor : interceptors) {
      for (Class<?> type = interceptor.getClass(); type != null; type = type.getSuperclass()) {
        if (type.getName().equals(className)) {
          return true;
        }
      }
    }
    return false;
  }

  private static void rejectIf(boolean condition, Method method, String reason) {
    if (condition) {
      throw new DBOSException("Its method " + method.getName() + " " + reason + ".");
    }
  }
}
