package org.dbos4j.internal.codec.json;

import module java.base;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.dbos4j.SerializationException;
import org.jspecify.annotations.Nullable;

/// Converts trees between Jackson 3 and Jackson 2. It uses reflection, because Jackson 3 is not a
/// dependency.
final class Jackson3Trees {
  private static final String NODE_CLASS = "tools.jackson.databind.JsonNode";
  private static final String NODE_PACKAGE = "tools.jackson.databind.node.";

  private static final ClassValue<Jackson3Trees> CONVERTERS =
      new ClassValue<>() {
        @Override
        protected Jackson3Trees computeValue(Class<?> type) {
          try {
            return new Jackson3Trees(type.getClassLoader());
          } catch (ReflectiveOperationException e) {
            throw new SerializationException("This version of Jackson 3 is not supported", e);
          }
        }
      };

  private final Object factory;

  /// The methods of `JsonNode` and its factory. A `numberNode` is keyed by its parameter's class.
  private final Map<String, Method> methods = new HashMap<>();

  private Jackson3Trees(ClassLoader loader) throws ReflectiveOperationException {
    Class<?> node = loader.loadClass(NODE_CLASS);
    Class<?> factoryClass = loader.loadClass(NODE_PACKAGE + "JsonNodeFactory");
    factory = factoryClass.getField("instance").get(null);
    for (String name :
        List.of("getNodeType", "properties", "stringValue", "numberValue", "booleanValue")) {
      methods.put(name, node.getMethod(name));
    }
    for (String name : List.of("objectNode", "arrayNode", "nullNode")) {
      methods.put(name, factoryClass.getMethod(name));
    }
    for (Class<?> number :
        List.of(Integer.class, Long.class, Double.class, BigInteger.class, BigDecimal.class)) {
      methods.put(number.getName(), factoryClass.getMethod("numberNode", number));
    }
    methods.put("stringNode", factoryClass.getMethod("stringNode", String.class));
    methods.put("booleanNode", factoryClass.getMethod("booleanNode", boolean.class));
    methods.put(
        "set", loader.loadClass(NODE_PACKAGE + "ObjectNode").getMethod("set", String.class, node));
    methods.put("add", loader.loadClass(NODE_PACKAGE + "ArrayNode").getMethod("add", node));
  }

  static boolean isTree(Class<?> type) {
    return Classes.hasSupertype(type, NODE_CLASS);
  }

  static Jackson3Trees of(Class<?> treeClass) {
    return CONVERTERS.get(treeClass);
  }

  JsonNode toNode(Object tree) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    return switch (invoke("getNodeType", tree).toString()) {
      case "OBJECT" -> {
        ObjectNode object = nodes.objectNode();
        for (Object property : (Set<?>) invoke("properties", tree)) {
          Map.Entry<?, ?> entry = (Map.Entry<?, ?>) property;
          object.set((String) entry.getKey(), toNode(entry.getValue()));
        }
        yield object;
      }
      case "ARRAY" -> {
        ArrayNode array = nodes.arrayNode();
        for (Object element : (Iterable<?>) tree) {
          array.add(toNode(element));
        }
        yield array;
      }
      case "NUMBER" ->
          switch ((Number) invoke("numberValue", tree)) {
            case BigDecimal number -> DecimalNode.valueOf(number);
            case BigInteger number -> nodes.numberNode(number);
            case Double number -> nodes.numberNode(number);
            case Float number -> nodes.numberNode(number);
            case Number number -> nodes.numberNode(number.longValue());
          };
      case "STRING" -> nodes.textNode((String) invoke("stringValue", tree));
      case "BOOLEAN" -> nodes.booleanNode((Boolean) invoke("booleanValue", tree));
      case "NULL" -> nodes.nullNode();
      default -> throw TreeModule.createNotJsonError(tree);
    };
  }

  Object fromNode(JsonNode node) {
    return switch (node.getNodeType()) {
      case OBJECT -> {
        Object object = invoke("objectNode", factory);
        for (Map.Entry<String, JsonNode> property : node.properties()) {
          invoke("set", object, property.getKey(), fromNode(property.getValue()));
        }
        yield object;
      }
      case ARRAY -> {
        Object array = invoke("arrayNode", factory);
        node.forEach(element -> invoke("add", array, fromNode(element)));
        yield array;
      }
      case NUMBER -> invoke(node.numberValue().getClass().getName(), factory, node.numberValue());
      case STRING -> invoke("stringNode", factory, node.textValue());
      case BOOLEAN -> invoke("booleanNode", factory, node.booleanValue());
      default -> invoke("nullNode", factory);
    };
  }

  private Object invoke(String name, Object target, @Nullable Object... arguments) {
    return Classes.invoke(Objects.requireNonNull(methods.get(name)), target, arguments);
  }
}
