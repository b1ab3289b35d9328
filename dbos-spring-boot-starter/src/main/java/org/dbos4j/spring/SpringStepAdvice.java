package org.dbos4j.spring;

import module java.base;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.dbos4j.DBOSException;
import org.dbos4j.SqlCall;
import org.dbos4j.Step;
import org.dbos4j.StepAdvice;
import org.dbos4j.Workflow;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AdvisedSupport;
import org.springframework.aop.framework.ReflectiveMethodInvocation;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.core.annotation.AnnotatedElementUtils;

/// Runs the Spring advice of a step inside each attempt. On the proxy, transaction advice would
/// miss calls through `this`, span all attempts, and commit after the checkpoint.
final class SpringStepAdvice implements StepAdvice {
  private record InterceptorChain(Object proxy, Class<?> type, List<Object> interceptors) {}

  /// One attempt's pass through the interceptors of a step.
  static final class StepInvocation extends ReflectiveMethodInvocation {
    final Code code;

    private StepInvocation(
        InterceptorChain chain,
        Object target,
        Method step,
        @Nullable Object[] arguments,
        Code code) {
      super(chain.proxy, target, step, arguments.clone(), chain.type, chain.interceptors);
      this.code = code;
    }

    @Override
    protected @Nullable Object invokeJoinpoint() throws Throwable {
      return code.run(getArguments());
    }
  }

  private final TransactionSupport transactions;

  // Written before DBOS.launch(), and read-only afterwards.
  private final IdentityHashMap<Object, Map<Method, InterceptorChain>> chains =
      new IdentityHashMap<>();

  SpringStepAdvice(TransactionSupport transactions) {
    this.transactions = transactions;
  }

  void moveAdviceIntoSteps(ProxyChain bean, Class<?> userClass) {
    if (chains.containsKey(bean.target())) {
      return; // The same target is registered under two bean names.
    }
    AdvisedSupport advisors = new AdvisedSupport();
    bean.proxies().forEach(proxy -> advisors.addAdvisors(proxy.getAdvisors()));
    for (Method workflow : DurableTypes.findMethods(userClass, Workflow.class)) {
      AdviceValidator.validateWorkflow(
          workflow, advisors.getInterceptorsAndDynamicInterceptionAdvice(workflow, userClass));
    }
    Map<Method, InterceptorChain> steps = new HashMap<>();
    for (Method step : DurableTypes.findMethods(userClass, Step.class)) {
      List<Object> interceptors =
          advisors.getInterceptorsAndDynamicInterceptionAdvice(step, userClass);
      AdviceValidator.validateStep(step, interceptors);
      if (!interceptors.isEmpty()) {
        List<Object> adapted = transactions.adaptInterceptors(bean.target(), step, interceptors);
        steps.put(step, new InterceptorChain(bean.proxies().getFirst(), userClass, adapted));
      }
    }
    chains.put(bean.target(), steps);
    if (!steps.isEmpty()) {
      bean.proxies().forEach(proxy -> bypassProxyForSteps(proxy, bean.target()));
    }
  }

  /// Makes `proxy` invoke steps directly on `target`, without its own advice.
  private static void bypassProxyForSteps(Advised proxy, Object target) {
    if (proxy.isFrozen()) {
      throw new DBOSException("Its proxy is frozen, so its advice cannot be moved into its steps.");
    }
    MethodInterceptor invokeTarget =
        call ->
            AopUtils.invokeJoinpointUsingReflection(target, call.getMethod(), call.getArguments());
    StaticMethodMatcherPointcut steps =
        new StaticMethodMatcherPointcut() {
          @Override
          public boolean matches(Method method, Class<?> proxied) {
            Method specific = AopUtils.getMostSpecificMethod(method, target.getClass());
            return AnnotatedElementUtils.hasAnnotation(specific, Step.class);
          }
        };
    proxy.addAdvisor(0, new DefaultPointcutAdvisor(steps, invokeTarget));
  }

  @Override
  public @Nullable Object around(
      Object target, Method step, @Nullable Object[] arguments, Code code) throws Throwable {
    InterceptorChain chain = chains.getOrDefault(target, Map.of()).get(step);
    return chain == null
        ? code.run(arguments)
        : new StepInvocation(chain, target, step, arguments, code).proceed();
  }

  @Override
  public @Nullable Object aroundTransaction(
      Connection connection, @Nullable DataSource otherDatabase, SqlCall<?> code)
      throws SQLException {
    return transactions.runInDurableTransaction(connection, otherDatabase, code);
  }
}
