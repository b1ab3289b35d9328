package org.dbos4j.internal.codec.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;
import org.dbos4j.SerializationException;
import org.jspecify.annotations.Nullable;

/// Replaces each tagged scalar with the bare scalar, and keeps the tag as the token's native type
/// ID. A deserializer of a declared class ignores the ID, and the deserializer of `Object` uses it.
final class TagUnwrapper extends JsonParserDelegate {
  private @Nullable String tag;

  private TagUnwrapper(JsonParser source) {
    super(source);
  }

  /// Consumes and closes `source`.
  static JsonParser unwrapTags(JsonParser source) throws IOException {
    try (TagUnwrapper in = new TagUnwrapper(source)) {
      return new JsonParserDelegate(in.copyTokens().asParser(source)) {
        // A TokenBuffer would round twice, first to a double.
        @Override
        public float getFloatValue() throws IOException {
          return Float.parseFloat(getText());
        }
      };
    }
  }

  @Override
  public @Nullable Object getTypeId() {
    return tag;
  }

  private TokenBuffer copyTokens() throws IOException {
    TokenBuffer out = new TokenBuffer(getCodec(), /* hasNativeIds= */ true);
    while (nextToken() != null) {
      if (hasToken(JsonToken.START_OBJECT)) {
        String name = nextFieldName();
        if (name != null && TypeTagModule.isTag(name)) {
          copyTaggedScalar(name, out);
          continue;
        }
        out.writeStartObject();
      }
      out.copyCurrentEvent(this);
    }
    return out;
  }

  private void copyTaggedScalar(String name, TokenBuffer out) throws IOException {
    boolean isScalar = nextToken().isScalarValue() && !hasToken(JsonToken.VALUE_NULL);
    tag = name;
    out.copyCurrentEvent(this);
    tag = null;
    // A TokenBuffer would repeat the ID on the next token.
    out.writeTypeId(null);
    if (!isScalar || nextToken() != JsonToken.END_OBJECT) {
      throw new SerializationException("the key " + name + " is reserved for a type tag");
    }
  }
}
