package org.dbos4j.internal.codec.json;

import module java.base;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBuilder;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;

/// Notices the properties of a Kotlin class that a stored value lacks, and assigns their defaults.
/// The constructor is bypassed, so they would be null even if their type forbids it.
@SuppressWarnings("serial")
final class KotlinDefaultsModule extends SimpleModule {
  /// The key of a context attribute: the fields that the object being read has not received yet.
  private static final Object MISSING_FIELDS = new Object();

  @Override
  public void setupModule(SetupContext context) {
    context.addBeanDeserializerModifier(
        new BeanDeserializerModifier() {
          @Override
          public BeanDeserializerBuilder updateBuilder(
              DeserializationConfig config, BeanDescription bean, BeanDeserializerBuilder builder) {
            if (Classes.isKotlin(bean.getBeanClass())
                && PojoModule.bypassesConstructor(builder.getValueInstantiator())) {
              List<SettableBeanProperty> properties = new ArrayList<>();
              builder.getProperties().forEachRemaining(properties::add);
              for (SettableBeanProperty property : properties) {
                if (property.getMember().getMember() instanceof Field
                    && !TreeModule.isTree(property.getType().getRawClass())) {
                  builder.addOrReplaceProperty(new TrackedProperty(property), true);
                }
              }
            }
            return builder;
          }

          @Override
          public JsonDeserializer<?> modifyDeserializer(
              DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> reader) {
            Set<Field> fields = new LinkedHashSet<>();
            if (reader instanceof BeanDeserializerBase beanReader) {
              for (Iterator<SettableBeanProperty> all = beanReader.properties(); all.hasNext(); ) {
                if (all.next() instanceof TrackedProperty property) {
                  fields.add(property.getField());
                }
              }
            }
            return fields.isEmpty() ? reader : new DefaultingReader(reader, fields);
          }
        });
  }

  private static final class TrackedProperty extends SettableBeanProperty.Delegating {
    TrackedProperty(SettableBeanProperty property) {
      super(property);
    }

    Field getField() {
      return (Field) getMember().getMember();
    }

    @Override
    protected SettableBeanProperty withDelegate(SettableBeanProperty property) {
      return new TrackedProperty(property);
    }

    @Override
    public void deserializeAndSet(JsonParser in, DeserializationContext context, Object bean)
        throws IOException {
      delegate.deserializeAndSet(in, context, bean);
      if (context.getAttribute(MISSING_FIELDS) instanceof Set<?> missingFields) {
        missingFields.remove(getField());
      }
    }
  }

  private static final class DefaultingReader extends DelegatingDeserializer {
    private final transient Set<Field> fields;

    DefaultingReader(JsonDeserializer<?> reader, Set<Field> fields) {
      super(reader);
      this.fields = fields;
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> reader) {
      return new DefaultingReader(reader, fields);
    }

    @Override
    public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
      Object outerMissingFields = context.getAttribute(MISSING_FIELDS);
      Set<Field> missingFields = new LinkedHashSet<>(fields);
      context.setAttribute(MISSING_FIELDS, missingFields);
      Object bean = super.deserialize(in, context);
      context.setAttribute(MISSING_FIELDS, outerMissingFields);
      // Jackson assigns some properties in other ways, such as back references.
      missingFields.removeIf(
          field -> !field.getType().isPrimitive() && Classes.readField(field, bean) != null);
      if (!missingFields.isEmpty()) {
        KotlinConstructor.assignDefaults(bean, missingFields);
      }
      return bean;
    }
  }
}
