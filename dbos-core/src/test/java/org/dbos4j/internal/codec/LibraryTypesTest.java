package org.dbos4j.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.internal.codec.CodecAssertions.CODEC;
import static org.dbos4j.internal.codec.CodecAssertions.assertRejected;
import static org.dbos4j.internal.codec.CodecAssertions.assertRoundTrips;
import static org.dbos4j.internal.codec.CodecAssertions.assertUnreadable;

import module java.base;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.DeserializationFeature;

class LibraryTypesTest {
  private static final String JSON =
      "{\"z\":[1,12345678901,123456789012345678901,1.5,true,null,\"é\"],\"a\":{}}";

  record Webhook(JsonNode body, ObjectNode headers, tools.jackson.databind.JsonNode reply) {}

  @Test
  void jackson2TreeKeepsEveryDigit() throws Exception {
    ObjectNode tree = (ObjectNode) new JsonMapper().readTree(JSON);
    assertThat(CODEC.encode(tree, JsonNode.class)).isEqualTo(JSON);
    for (String decimal : List.of("1.123456789012345678", "19.90", "1.5", "7", "1E+400")) {
      tree.put(decimal, new BigDecimal(decimal));
    }
    assertRoundTrips(tree, JsonNode.class);
    assertRoundTrips(tree, ObjectNode.class);
    assertThat(CODEC.roundTrip(tree, JsonNode.class).value()).hasToString(tree.toString());
    assertThat(CODEC.decode("[1.123456789012345678]", JsonNode.class))
        .hasToString("[1.123456789012345678]");
  }

  @Test
  void jackson3TreeKeepsEveryDigit() {
    var mapper = tools.jackson.databind.json.JsonMapper.shared();
    assertRoundTrips(mapper.readTree(JSON), tools.jackson.databind.JsonNode.class);
    assertRoundTrips(mapper.readTree(JSON), tools.jackson.databind.node.ObjectNode.class);
    var decimals =
        mapper
            .reader(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .readTree("[1.123456789012345678,19.90]");
    assertRoundTrips(decimals, tools.jackson.databind.JsonNode.class);
    assertUnreadable("[]", tools.jackson.databind.node.ObjectNode.class);
  }

  @Test
  void rawJsonIsSentAsItIs() {
    assertThat(CODEC.encodeUntyped(new RawValue(JSON))).isEqualTo(JSON);
  }

  @Test
  void nullFieldDiffersFromNullNode() {
    assertRoundTrips(new Webhook(null, null, null), Webhook.class);
    assertRoundTrips(
        new Webhook(
            JsonNodeFactory.instance.nullNode(),
            null,
            tools.jackson.databind.node.NullNode.getInstance()),
        Webhook.class);
  }

  @Test
  void nodeWithoutAJsonFormIsRejected() {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    assertRejected(nodes.arrayNode().add(new byte[1]), JsonNode.class, "BinaryNode");
    assertRejected(nodes.arrayNode().addPOJO(1), JsonNode.class, "POJONode");
    assertRejected(nodes.missingNode(), JsonNode.class, "MissingNode");
    assertRejected(nodes.arrayNode().add(Double.NaN), JsonNode.class, "ArrayNode");
  }

  @Test
  void protobufMessageRoundTripsWhateverItHasCached() {
    Struct struct =
        Struct.newBuilder()
            .putFields("name", Value.newBuilder().setStringValue("Ann").build())
            .putFields("paid", Value.newBuilder().setBoolValue(true).build())
            .build();
    for (int pass = 0; pass < 2; pass++) {
      assertRoundTrips(struct, Struct.class);
      assertRoundTrips(Any.pack(struct), Any.class);
    }
    assertRoundTrips(struct.toByteString().substring(1), ByteString.class);
    assertRejected(struct.toBuilder(), Struct.Builder.class, "build()");
    assertRejected(struct, Message.class, "com.google.protobuf.Message");
  }
}
