package org.dbos4j.internal.codec.json;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.VisibilityChecker;
import java.lang.annotation.Annotation;
import org.jspecify.annotations.Nullable;

/// Also applies the annotations under which release 0.1.0 wrote other names or formats, but none
/// that would discard or replace a stored property.
@SuppressWarnings("serial")
final class LegacyIntrospector extends StorageIntrospector {
  @Override
  protected <A extends Annotation> @Nullable A _findAnnotation(Annotated element, Class<A> type) {
    return type.equals(JsonAutoDetect.class)
        ? element.getAnnotation(type)
        : super._findAnnotation(element, type);
  }

  @Override
  public VisibilityChecker<?> findAutoDetectVisibility(
      AnnotatedClass type, VisibilityChecker<?> checker) {
    return super.findAutoDetectVisibility(type, checker)
        .withFieldVisibility(JsonAutoDetect.Visibility.ANY);
  }

  @Override
  public JsonFormat.@Nullable Value findFormat(Annotated element) {
    JsonFormat format = element.getAnnotation(JsonFormat.class);
    return format == null
        ? null
        : JsonFormat.Value.from(format)
            .withoutFeature(JsonFormat.Feature.READ_UNKNOWN_ENUM_VALUES_AS_NULL)
            .withoutFeature(JsonFormat.Feature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE);
  }
}
