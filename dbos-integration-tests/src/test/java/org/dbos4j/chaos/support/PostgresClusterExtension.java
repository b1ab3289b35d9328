package org.dbos4j.chaos.support;

import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/// Injects a [PostgresCluster]: one per class into a constructor, and one per test into a method.
public final class PostgresClusterExtension implements ParameterResolver {
  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == PostgresCluster.class;
  }

  @Override
  public PostgresCluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return context
        .getStore(Namespace.create(PostgresClusterExtension.class, context.getUniqueId()))
        .getOrComputeIfAbsent(PostgresCluster.class, _ -> start(), PostgresCluster.class);
  }

  private static PostgresCluster start() {
    try {
      return PostgresCluster.start();
    } catch (Exception e) {
      throw new ParameterResolutionException("Postgres did not start", e);
    }
  }
}
