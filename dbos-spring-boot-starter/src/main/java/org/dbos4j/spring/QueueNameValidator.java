package org.dbos4j.spring;

import module java.base;

import org.dbos4j.DBOSException;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.PropertySource;

/// Rejects a `dbos.queues.NAME` whose name would not be bound as it is written.
final class QueueNameValidator {
  /// Group 1 is a plain name, and group 2 is a name in brackets.
  private static final Pattern QUEUE_PROPERTY =
      Pattern.compile("dbos\\.queues(?:\\.([^.\\[]+)|\\.?\\[(.*?)])");

  /// YAML turns a key that is not a string into one of these, in brackets.
  private static final Pattern CONVERTED_KEY = Pattern.compile("true|false|-?\\d[\\d.E-]*");

  private QueueNameValidator() {}

  static void validateNames(Environment environment) {
    Map<String, ConfigurationPropertyName> queues = new HashMap<>();
    for (PropertySource<?> source : ((ConfigurableEnvironment) environment).getPropertySources()) {
      if (source instanceof EnumerablePropertySource<?> enumerable) {
        for (String property : enumerable.getPropertyNames()) {
          Matcher match = QUEUE_PROPERTY.matcher(property);
          if (match.lookingAt()) {
            String queue = match.group(match.group(1) == null ? 2 : 1);
            var boundName = ConfigurationPropertyName.adapt(match.group(), '.');
            validateCharacters(queue, boundName);
            if (match.group(1) == null) {
              validateYamlKey(queue, source, property);
            }
            queues.forEach((other, otherName) -> {
              if (!other.equals(queue) && otherName.equals(boundName)) {
                throw createError(
                    "Spring Boot does not distinguish the queue names '%s' and '%s'"
                        .formatted(other, queue),
                    queue);
              }
            });
            queues.put(queue, boundName);
          }
        }
      }
    }
  }

  private static void validateCharacters(String queue, ConfigurationPropertyName boundName) {
    String bound =
        boundName.getNumberOfElements() > 2 ? boundName.getElement(2, Form.ORIGINAL) : "";
    if (!bound.equals(queue)) {
      throw createError(
          "Spring Boot reads the queue name '%s' as '%s'".formatted(queue, bound), queue);
    }
  }

  private static void validateYamlKey(String queue, PropertySource<?> source, String property) {
    if (CONVERTED_KEY.matcher(queue).matches()
        && !YamlSource.containsKey(OriginLookup.getOrigin(source, property), queue)) {
      throw createError(
          "YAML reads a queue name as '%s', which is not how it is written".formatted(queue),
          "NAME");
    }
  }

  private static DBOSException createError(String reason, String queue) {
    return new DBOSException(
        "%s. Put each such name in brackets: \"[%s]\" in YAML, or dbos.queues[%s] in a property."
            .formatted(reason, queue, queue));
  }
}
