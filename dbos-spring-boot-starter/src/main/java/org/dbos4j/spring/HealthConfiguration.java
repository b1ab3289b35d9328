package org.dbos4j.spring;

import java.util.LinkedHashMap;
import java.util.Map;
import org.dbos4j.DBOS;
import org.dbos4j.Health;
import org.dbos4j.Problem;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;

/// Reports [DBOS#health] to Actuator.
@ConditionalOnClass(HealthIndicator.class)
@ConditionalOnBooleanProperty(name = "management.health.dbos.enabled", matchIfMissing = true)
final class HealthConfiguration {
  @Bean
  HealthIndicator dbosHealthIndicator(DBOS dbos) {
    return () -> {
      Health health = dbos.health();
      return org.springframework.boot.health.contributor.Health.status(
              health.isUp() ? "UP" : "DOWN")
          .withDetails(toDetails(health))
          .build();
    };
  }

  private static Map<String, Object> toDetails(Health health) {
    Map<String, Object> details = new LinkedHashMap<>();
    if (health.outage() != null) {
      details.put("outage", health.outage());
    }
    details.put("leaseHeld", health.leaseHeld());
    details.put("listening", health.listening());
    details.put("loadedWorkflows", health.loadedWorkflows());
    details.put("problems", health.problems().stream().map(Problem::description).toList());
    return details;
  }
}
