package org.dbos4j.spring;

import java.util.ArrayList;
import java.util.List;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;

/// The AOP proxies of a bean, and the target object that they wrap.
final class ProxyChain {
  private final List<Advised> proxies = new ArrayList<>();
  private Object target;

  ProxyChain(Object bean) {
    target = bean;
    for (Object inner; (inner = AopProxyUtils.getSingletonTarget(target)) != null; target = inner) {
      proxies.add((Advised) target);
    }
  }

  /// Ordered from outermost to innermost.
  List<Advised> proxies() {
    return proxies;
  }

  Object target() {
    return target;
  }
}
