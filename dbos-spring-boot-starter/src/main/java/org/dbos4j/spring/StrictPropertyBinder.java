package org.dbos4j.spring;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.dbos4j.DBOSException;
import org.dbos4j.QueueLimits;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.BindResult;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.convert.ConverterNotFoundException;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;
import org.springframework.util.PropertyPlaceholderHelper;

/// Binds the `dbos.*` properties and rejects unknown and ambiguous ones, so that a misspelled limit
/// or a missing unit fails startup.
final class StrictPropertyBinder extends NoUnboundElementsBindHandler {
  private static final Pattern NUMBER = Pattern.compile("[+-]?[\\d.]*[1-9][\\d.]*");
  private static final Pattern MONTHS_OR_MINUTES = Pattern.compile("[+-]?\\d+M");

  private final Environment environment;

  private StrictPropertyBinder(Environment environment) {
    super(BindHandler.DEFAULT, new UnboundElementsSourceFilter());
    this.environment = environment;
  }

  static DBOSProperties bindAll(Environment environment) {
    return bind(environment, "dbos", Bindable.of(DBOSProperties.class))
        .orElseGet(() -> new Binder(List.of()).bindOrCreate("dbos", DBOSProperties.class));
  }

  static String bindApplicationName(Environment environment) {
    return bind(environment, "spring.application.name", Bindable.of(String.class)).orElse("");
  }

  /// Binds only `dbos.queues`. Runs before any bean exists, when other properties may still be
  /// unresolved.
  static Map<String, QueueLimits> bindQueues(Environment environment) {
    QueueNameValidator.validateNames(environment);
    return bind(environment, "dbos.queues", Bindable.mapOf(String.class, QueueLimits.class))
        .orElse(Map.of());
  }

  private static <T> BindResult<T> bind(Environment environment, String prefix, Bindable<T> type) {
    try {
      return Binder.get(environment).bind(prefix, type, new StrictPropertyBinder(environment));
    } catch (BindException e) {
      if (e.getCause() instanceof UnboundConfigurationPropertiesException unbound) {
        throw createUnknownPropertiesException(unbound);
      }
      throw e.getCause() instanceof DBOSException rejection ? rejection : e;
    }
  }

  /// Omits the cause, because Boot's failure report prints the property values, which may contain a
  /// password.
  private static DBOSException createUnknownPropertiesException(
      UnboundConfigurationPropertiesException unbound) {
    List<ConfigurationPropertyName> names =
        unbound.getUnboundProperties().stream().map(ConfigurationProperty::getName).toList();
    return new DBOSException(
        "Unknown properties "
            + names
            + ". Check their spelling. A queue name with a dot needs brackets, as in"
            + " dbos.queues[mail.high].");
  }

  @Override
  public <T> @Nullable Bindable<T> onStart(
      ConfigurationPropertyName name, Bindable<T> target, BindContext context) {
    ConfigurationProperty property = findProperty(name, context);
    if (property != null) {
      Class<?> type = ClassUtils.resolvePrimitiveIfNecessary(target.getType().toClass());
      if (type == Duration.class) {
        validateUnit(name, environment.resolvePlaceholders(property.getValue().toString()).strip());
      } else if (type != Boolean.class) {
        validateScalar(property, type, context);
      }
    }
    return super.onStart(name, target, context);
  }

  /// Boot would read a number as milliseconds, and `M` as minutes.
  private static void validateUnit(ConfigurationPropertyName name, String duration) {
    if (NUMBER.matcher(duration).matches()) {
      throw new DBOSException(
          "%s must have a unit (ms, s, m, h or d), but was %s.".formatted(name, duration));
    }
    if (MONTHS_OR_MINUTES.matcher(duration).matches()) {
      throw new DBOSException(
          "%s was %s, which could mean months or minutes. Use d for days or m for minutes."
              .formatted(name, duration));
    }
  }

  /// Rejects a value that YAML has changed, in `property` or in a property that it references.
  private static void validateScalar(
      ConfigurationProperty property, Class<?> type, BindContext context) {
    Object value = property.getValue();
    if (type == Integer.class && value instanceof Double number && number % 1 != 0) {
      throw new DBOSException(
          "%s must be an integer, but was %s.".formatted(property.getName(), number));
    }
    if (!YamlSource.isReadAsWritten(property, Number.class.isAssignableFrom(type))) {
      throw new DBOSException(
          "YAML reads %s as %s, which is not how it is written. Put the value in quotes."
              .formatted(property.getName(), value));
    }
    new PropertyPlaceholderHelper("${", "}", ":", '\\', true)
        .replacePlaceholders(
            value.toString(),
            key -> {
              var referenced = findProperty(ConfigurationPropertyName.adapt(key, '.'), context);
              if (referenced != null && !YamlSource.isReadAsWritten(referenced, false)) {
                // The message omits the value, which may be a password.
                throw new DBOSException(
                    "%s references %s, which YAML does not read as written. Put its value in quotes."
                        .formatted(property.getName(), key));
              }
              return referenced == null ? null : referenced.getValue().toString();
            });
  }

  /// Binds an empty value, as in `dbos.queues.emails=`, to a queue without limits.
  @Override
  public @Nullable Object onFailure(
      ConfigurationPropertyName name, Bindable<?> target, BindContext context, Exception error)
      throws Exception {
    ConfigurationProperty property = findProperty(name, context);
    if (error instanceof ConverterNotFoundException
        && target.getType().toClass() == QueueLimits.class
        && property != null
        && property.getValue().toString().isBlank()) {
      return onSuccess(name, target, context, QueueLimits.NONE);
    }
    return super.onFailure(name, target, context, error);
  }

  private static @Nullable ConfigurationProperty findProperty(
      ConfigurationPropertyName name, BindContext context) {
    for (ConfigurationPropertySource source : context.getSources()) {
      ConfigurationProperty property = source.getConfigurationProperty(name);
      if (property != null) {
        return property;
      }
    }
    return null;
  }
}
