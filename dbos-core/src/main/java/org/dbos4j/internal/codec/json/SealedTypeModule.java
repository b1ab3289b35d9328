package org.dbos4j.internal.codec.json;

import module java.base;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DatabindContext;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.jsontype.impl.AsPropertyTypeDeserializer;
import com.fasterxml.jackson.databind.jsontype.impl.AsPropertyTypeSerializer;
import com.fasterxml.jackson.databind.jsontype.impl.StdTypeResolverBuilder;
import com.fasterxml.jackson.databind.jsontype.impl.TypeIdResolverBase;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.ContextualSerializer;
import com.fasterxml.jackson.databind.ser.PropertyWriter;
import com.fasterxml.jackson.databind.ser.ResolvableSerializer;
import org.dbos4j.SerializationException;
import org.jspecify.annotations.Nullable;

/// Stores a member of a sealed type with its name: `{"@type":"Card",...}`, or `["Color","RED"]` if
/// it is no JSON object. The name is written whatever the declared type, since a message has none,
/// and it chooses only among the members.
@SuppressWarnings("serial")
final class SealedTypeModule extends SimpleModule {
  private static final String PROPERTY = "@type";

  @Override
  public void setupModule(SetupContext context) {
    context.addBeanSerializerModifier(
        new BeanSerializerModifier() {
          @Override
          public JsonSerializer<?> modifySerializer(
              SerializationConfig config, BeanDescription bean, JsonSerializer<?> writer) {
            Class<?> type = withoutConstantBody(bean.getBeanClass());
            if (!isMember(type) || bean.getClassAnnotations().has(JsonTypeInfo.class)) {
              return writer;
            }
            NameResolver names = new NameResolver(config.constructType(type));
            return new NamingSerializer(
                writer, new AsPropertyTypeSerializer(names, null, PROPERTY));
          }
        });
  }

  /// Whether the class can have instances, and is sealed or permitted by a sealed type.
  static boolean isMember(Class<?> type) {
    Class<?> named = withoutConstantBody(type);
    return isConcrete(named) && (isSealed(named) || getSealedParents(named).findAny().isPresent());
  }

  private static Class<?> withoutConstantBody(Class<?> type) {
    Class<?> parent = type.getSuperclass();
    return parent != null && parent.isEnum() ? parent : type;
  }

  private static boolean isConcrete(Class<?> type) {
    return type.isEnum() || !Modifier.isAbstract(type.getModifiers());
  }

  /// Excludes the JDK's types, such as String's ConstantDesc, and those with their own Jackson
  /// annotations.
  private static boolean isSealed(Class<?> type) {
    return type.isSealed()
        && !type.isEnum()
        && !Classes.isJdk(type)
        && !type.isAnnotationPresent(JsonTypeInfo.class)
        && !type.isAnnotationPresent(JsonDeserialize.class);
  }

  private static Stream<Class<?>> getSealedParents(Class<?> type) {
    return Stream.concat(
            Stream.<Class<?>>ofNullable(type.getSuperclass()), Arrays.stream(type.getInterfaces()))
        .filter(SealedTypeModule::isSealed);
  }

  private static Stream<Class<?>> getMembers(Class<?> type) {
    Stream<Class<?>> below =
        isSealed(type)
            ? Arrays.stream(type.getPermittedSubclasses()).flatMap(SealedTypeModule::getMembers)
            : Stream.empty();
    return isConcrete(type) ? Stream.concat(Stream.of(type), below) : below;
  }

  /// Every member of every sealed type above this class.
  private static Stream<Class<?>> getRelatives(Class<?> type) {
    return Stream.concat(
        getMembers(type), getSealedParents(type).flatMap(SealedTypeModule::getRelatives));
  }

  private static String getStoredName(Class<?> member) {
    String name = getShortName(member);
    boolean shared =
        getRelatives(member).anyMatch(c -> c != member && getShortName(c).equals(name));
    return shared ? member.getName() : name;
  }

  private static String getShortName(Class<?> member) {
    JsonTypeName given = member.getAnnotation(JsonTypeName.class);
    return given != null && !given.value().isEmpty() ? given.value() : member.getSimpleName();
  }

  /// Makes Jackson read the name wherever a sealed type or a member is declared, and write a type
  /// tag wherever `Object` is.
  static final class TypeResolver extends StdTypeResolverBuilder {
    @Override
    public TypeResolver withDefaultImpl(Class<?> mappedTo) {
      return this;
    }

    @Override
    public @Nullable TypeSerializer buildTypeSerializer(
        SerializationConfig config, JavaType type, Collection<NamedType> subtypes) {
      return RoundTripValidator.isUntyped(type) ? new TypeTagModule.TagWriter() : null;
    }

    @Override
    public @Nullable TypeDeserializer buildTypeDeserializer(
        DeserializationConfig config, JavaType type, Collection<NamedType> subtypes) {
      Class<?> raw = type.getRawClass();
      if (!isSealed(raw) && !isMember(raw)) {
        return null;
      }
      JavaType unnamed = isConcrete(raw) ? type : null;
      return new AsPropertyTypeDeserializer(
          type, new NameResolver(type), PROPERTY, false, unnamed, JsonTypeInfo.As.PROPERTY, true);
    }
  }

  /// Maps names to classes, under one declared type.
  private static final class NameResolver extends TypeIdResolverBase {
    private final JavaType declared;
    private final String ownName;

    NameResolver(JavaType declared) {
      this.declared = declared;
      this.ownName = getStoredName(declared.getRawClass());
    }

    @Override
    public String idFromValue(Object value) {
      return ownName;
    }

    @Override
    public String idFromValueAndType(Object value, Class<?> type) {
      return ownName;
    }

    @Override
    public String idFromBaseType() {
      return ownName;
    }

    @Override
    public JavaType typeFromId(DatabindContext context, String name) {
      Class<?> raw = declared.getRawClass();
      List<Class<?>> members = getMembers(raw).distinct().toList();
      for (Class<?> member : members) {
        if (getStoredName(member).equals(name) || member.getName().equals(name)) {
          return context.constructSpecializedType(declared, member);
        }
      }
      // If only one class is possible, a name that no related class has is that class's former
      // name.
      if (!isSealed(raw)
          && getRelatives(raw).map(SealedTypeModule::getStoredName).noneMatch(name::equals)) {
        return declared;
      }
      throw new SerializationException(
          "it is a %s, which is not one of %s. A renamed member keeps its old name with @JsonTypeName."
              .formatted(name, members.stream().map(SealedTypeModule::getStoredName).toList()));
    }

    @Override
    public JsonTypeInfo.Id getMechanism() {
      return JsonTypeInfo.Id.CUSTOM;
    }
  }

  /// Adds the name to what a member's own serializer writes.
  private static final class NamingSerializer extends JsonSerializer<Object>
      implements ContextualSerializer, ResolvableSerializer {
    private final JsonSerializer<Object> member;
    private final TypeSerializer name;

    @SuppressWarnings("unchecked")
    NamingSerializer(JsonSerializer<?> member, TypeSerializer name) {
      this.member = (JsonSerializer<Object>) member;
      this.name = name;
    }

    @Override
    public void serialize(Object value, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      member.serializeWithType(value, out, provider, name);
    }

    @Override
    public void serializeWithType(
        Object value, JsonGenerator out, SerializerProvider provider, TypeSerializer userSerializer)
        throws IOException {
      boolean isTagWriter = userSerializer instanceof TypeTagModule.TagWriter;
      member.serializeWithType(value, out, provider, isTagWriter ? name : userSerializer);
    }

    @Override
    public Iterator<PropertyWriter> properties() {
      return member.properties();
    }

    @Override
    public void resolve(SerializerProvider provider) throws JsonMappingException {
      if (member instanceof ResolvableSerializer resolvable) {
        resolvable.resolve(provider);
      }
    }

    @Override
    public JsonSerializer<?> createContextual(SerializerProvider provider, BeanProperty property)
        throws JsonMappingException {
      return new NamingSerializer(
          provider.handleSecondaryContextualization(member, property), name);
    }
  }
}
