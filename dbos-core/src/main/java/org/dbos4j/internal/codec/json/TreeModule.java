package org.dbos4j.internal.codec.json;

import module java.base;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.Deserializers;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.Serializers;
import com.fasterxml.jackson.databind.ser.std.StdScalarSerializer;
import org.dbos4j.SerializationException;
import org.jspecify.annotations.Nullable;

/// Stores the trees of Jackson 2 and 3 as the JSON that they represent, with every digit.
///
/// A `DecimalNode` is written with a lower-case exponent, as in `19.90e0`. That is the same number
/// to any JSON reader, and Java never prints a `double` that way.
@SuppressWarnings("serial")
final class TreeModule extends SimpleModule {
  static boolean isTree(Class<?> type) {
    return JsonNode.class.isAssignableFrom(type) || Jackson3Trees.isTree(type);
  }

  /// JSON has one integer type, so the width of an integer does not count.
  static boolean isSameJson(Object original, Object copy) {
    return isTree(copy.getClass())
        && toNode(original).equals((a, b) -> isSameScalar(a, b) ? 0 : 1, toNode(copy));
  }

  @SuppressWarnings("BigDecimalEquals") // The scale must be preserved.
  private static boolean isSameScalar(JsonNode original, JsonNode copy) {
    if (!original.isNumber() || !copy.isNumber()) {
      return original.equals(copy);
    }
    return original.asText().equals(copy.asText())
        || new BigDecimal(original.asText()).equals(new BigDecimal(copy.asText()));
  }

  private static JsonNode toNode(Object tree) {
    return tree instanceof JsonNode node ? node : Jackson3Trees.of(tree.getClass()).toNode(tree);
  }

  @Override
  public void setupModule(SetupContext context) {
    context.addSerializers(
        new Serializers.Base() {
          @Override
          public @Nullable JsonSerializer<?> findSerializer(
              SerializationConfig config, JavaType type, BeanDescription bean) {
            return isTree(type.getRawClass()) ? new TreeSerializer() : null;
          }
        });
    context.addDeserializers(
        new Deserializers.Base() {
          @Override
          public JsonDeserializer<?> findTreeNodeDeserializer(
              Class<? extends JsonNode> type, DeserializationConfig config, BeanDescription bean) {
            return new TreeDeserializer(type);
          }

          @Override
          public @Nullable JsonDeserializer<?> findBeanDeserializer(
              JavaType type, DeserializationConfig config, BeanDescription bean) {
            return isTree(type.getRawClass()) ? new TreeDeserializer(type.getRawClass()) : null;
          }
        });
  }

  private static final class TreeSerializer extends StdScalarSerializer<Object> {
    TreeSerializer() {
      super(Object.class);
    }

    @Override
    public void serialize(Object tree, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      JsonNode node = toNode(tree);
      if (node.isObject()) {
        out.writeStartObject();
        for (Map.Entry<String, JsonNode> property : node.properties()) {
          out.writeFieldName(property.getKey());
          serialize(property.getValue(), out, provider);
        }
        out.writeEndObject();
      } else if (node.isArray()) {
        out.writeStartArray();
        for (JsonNode element : node) {
          serialize(element, out, provider);
        }
        out.writeEndArray();
      } else if (node.isBigDecimal()) {
        String text = node.decimalValue().toString();
        out.writeNumber(text.contains("E") ? text.replace('E', 'e') : text + "e0");
      } else if (node.isBinary() || node.isPojo() || node.isMissingNode()) {
        throw createNotJsonError(node);
      } else {
        node.serialize(out, provider);
      }
    }
  }

  static SerializationException createNotJsonError(Object node) {
    return new SerializationException(
        node.getClass().getTypeName()
            + " has no JSON form. Use an object, array, string, number, boolean or null node.");
  }

  private static final class TreeDeserializer extends JsonDeserializer<Object> {
    private final Class<?> type;

    TreeDeserializer(Class<?> type) {
      this.type = type;
    }

    @Override
    public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
      JsonNode node = readNode(in, context);
      Object tree = toDeclaredVersion(node);
      return type.isInstance(tree)
          ? tree
          : context.reportInputMismatch(type, "it is a JSON %s", node.getNodeType());
    }

    @Override
    public @Nullable Object getNullValue(DeserializationContext context) {
      Object tree = toDeclaredVersion(NullNode.getInstance());
      return type.isInstance(tree) ? tree : null;
    }

    @Override
    public @Nullable Object getAbsentValue(DeserializationContext context) {
      return null;
    }

    private Object toDeclaredVersion(JsonNode node) {
      return JsonNode.class.isAssignableFrom(type) ? node : Jackson3Trees.of(type).fromNode(node);
    }

    private static JsonNode readNode(JsonParser in, DeserializationContext context)
        throws IOException {
      return switch (in.currentToken()) {
        case START_OBJECT, FIELD_NAME, END_OBJECT -> readObject(in, context);
        case START_ARRAY -> {
          ArrayNode array = context.getNodeFactory().arrayNode();
          while (in.nextToken() != JsonToken.END_ARRAY) {
            array.add(readNode(in, context));
          }
          yield array;
        }
        case VALUE_NUMBER_FLOAT -> readFraction(in.getText(), context);
        case VALUE_NUMBER_INT ->
            switch (in.getNumberType()) {
              case INT -> context.getNodeFactory().numberNode(in.getIntValue());
              case LONG -> context.getNodeFactory().numberNode(in.getLongValue());
              default -> context.getNodeFactory().numberNode(in.getBigIntegerValue());
            };
        case VALUE_TRUE, VALUE_FALSE -> context.getNodeFactory().booleanNode(in.getBooleanValue());
        case VALUE_NULL -> NullNode.getInstance();
        default -> context.getNodeFactory().textNode(in.getText());
      };
    }

    private static JsonNode readObject(JsonParser in, DeserializationContext context)
        throws IOException {
      ObjectNode object = context.getNodeFactory().objectNode();
      if (in.hasToken(JsonToken.START_OBJECT)) {
        in.nextToken();
      }
      String name = null;
      for (; in.hasToken(JsonToken.FIELD_NAME); in.nextToken()) {
        name = in.currentName();
        in.nextToken();
        object.set(name, readNode(in, context));
      }
      // A message that was sent as a map may be received as a tree.
      return name != null && object.size() == 1 && TypeTagModule.isTag(name)
          ? object.get(name)
          : object;
    }

    private static JsonNode readFraction(String text, DeserializationContext context) {
      BigDecimal exact = new BigDecimal(text);
      double rounded = Double.parseDouble(text);
      boolean isDouble =
          !text.contains("e")
              && !context.isEnabled(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
              && Double.isFinite(rounded)
              && BigDecimal.valueOf(rounded).compareTo(exact) == 0;
      return isDouble ? DoubleNode.valueOf(rounded) : DecimalNode.valueOf(exact);
    }
  }
}
