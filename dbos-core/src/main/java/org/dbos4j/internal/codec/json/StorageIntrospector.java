package org.dbos4j.internal.codec.json;

import module java.base;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedMethod;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import java.lang.annotation.Annotation;
import org.jspecify.annotations.Nullable;

/// Shows Jackson only the annotations that the manual names. They rename, arrange or construct
/// data. The others omit or format it for an API, and must not affect storage.
@SuppressWarnings("serial")
sealed class StorageIntrospector extends JacksonAnnotationIntrospector permits LegacyIntrospector {
  private static boolean isHonored(Annotated element, Class<?> annotation) {
    return switch (annotation.getSimpleName()) {
      case "JsonProperty", "JsonGetter", "JsonSetter", "JsonAlias", "JsonNaming", "EnumNaming" ->
          true;
      case "JsonCreator", "JsonValue", "JsonDeserialize", "JsonPOJOBuilder" -> true;
      case "JsonTypeInfo", "JsonSubTypes", "JsonTypeName", "JsonTypeId", "JsonTypeIdResolver" ->
          true;
      case "JsonUnwrapped", "JsonAnyGetter", "JsonAnySetter", "JsonPropertyOrder" -> true;
      case "JsonIdentityInfo", "JsonManagedReference", "JsonBackReference" -> true;
      // Each of these two is narrowed by an override below.
      case "JsonFormat", "JsonIgnoreProperties" -> true;
      case "JsonIgnore" -> !(element instanceof AnnotatedMethod method) || method.isStatic();
      case "JsonSerialize", "JsonRawValue" -> hasCustomReader(element);
      default -> false;
    };
  }

  /// A custom serializer with no counterpart only presents a value, for example by masking it.
  private static boolean hasCustomReader(Annotated element) {
    Class<?> type = element.getRawType();
    return element.hasAnnotation(JsonDeserialize.class)
        || type.isAnnotationPresent(JsonDeserialize.class)
        || Stream.<Executable>concat(
                Arrays.stream(type.getDeclaredConstructors()),
                Arrays.stream(type.getDeclaredMethods()))
            .anyMatch(creator -> creator.isAnnotationPresent(JsonCreator.class));
  }

  @Override
  protected <A extends Annotation> @Nullable A _findAnnotation(Annotated element, Class<A> type) {
    A annotation = element.getAnnotation(type);
    return annotation != null && isHonored(element, type) ? annotation : null;
  }

  @Override
  protected boolean _hasAnnotation(Annotated element, Class<? extends Annotation> type) {
    return _findAnnotation(element, type) != null;
  }

  @Override
  protected boolean _hasOneOf(Annotated element, Class<? extends Annotation>[] types) {
    for (Class<? extends Annotation> type : types) {
      if (_hasAnnotation(element, type)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public JsonProperty.@Nullable Access findPropertyAccess(Annotated element) {
    return null;
  }

  @Override
  public @Nullable Boolean findSerializationSortAlphabetically(Annotated element) {
    // On a property, this would sort the entries of a map.
    return element instanceof AnnotatedMember
        ? null
        : super.findSerializationSortAlphabetically(element);
  }

  /// A JSON null is a `NullNode`, so a tree that is null is omitted.
  @Override
  public JsonInclude.Value findPropertyInclusion(Annotated element) {
    return element instanceof AnnotatedMember && TreeModule.isTree(element.getRawType())
        ? JsonInclude.Value.empty().withValueInclusion(JsonInclude.Include.NON_NULL)
        : JsonInclude.Value.empty();
  }

  /// Drops the names, which [PojoModule] applies only to fields that no longer exist.
  @Override
  public JsonIgnoreProperties.Value findPropertyIgnoralByName(
      MapperConfig<?> config, Annotated element) {
    return super.findPropertyIgnoralByName(config, element).withoutIgnored();
  }

  /// Keeps the shapes that lose nothing, and the pattern of a `Date`, which only its reader uses.
  @Override
  public JsonFormat.@Nullable Value findFormat(Annotated element) {
    JsonFormat.Value format = super.findFormat(element);
    if (format == null || holdsDate(element.getType())) {
      return format;
    }
    boolean isLossless =
        switch (format.getShape()) {
          case ARRAY -> !element.getRawType().isEnum() && !Classes.isJdk(element.getRawType());
          case OBJECT -> !element.getRawType().isEnum() || hasCustomReader(element);
          default -> false;
        };
    return isLossless ? JsonFormat.Value.forShape(format.getShape()) : null;
  }

  private static boolean holdsDate(@Nullable JavaType type) {
    return type != null && (type.hasRawClass(Date.class) || holdsDate(type.getContentType()));
  }
}
