package org.dbos4j.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.internal.codec.CodecAssertions.CODEC;
import static org.dbos4j.internal.codec.CodecAssertions.LIMIT;
import static org.dbos4j.internal.codec.CodecAssertions.assertRejected;
import static org.dbos4j.internal.codec.CodecAssertions.assertRoundTrips;

import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.List;
import org.dbos4j.Serializer;
import org.dbos4j.TypeToken;
import org.junit.jupiter.api.Test;

class SerializersTest {
  record Page(String url) {}

  /// Not JSON, and not text that Postgres could hold.
  record Mangling(String name) implements Serializer {
    @Override
    public String serialize(Object value, Type type) {
      return "\0\ud800" + Serializer.json().serialize(value, type);
    }

    @Override
    public Object deserialize(String text, Type type) {
      assertThat(text).startsWith("\0\ud800");
      return Serializer.json().deserialize(text.substring(2), type);
    }
  }

  private final Codec custom = new Codec(new Mangling("mine"), LIMIT);

  @Test
  void customSerializerValuesRoundTripUnderItsName() {
    assertRoundTrips(custom, 1, int.class);
    assertRoundTrips(custom, "\0\\", String.class);
    assertRoundTrips(custom, List.of(new Page("u")), new TypeToken<List<Page>>() {}.type());
    assertThat(custom.encode(1, int.class)).startsWith("@mine:");
    assertThat(custom.encode(null, Page.class)).isNull();
    Type[] types = {Page.class};
    assertThat(custom.decodeArguments(custom.encodeArguments(new Object[1], types), types))
        .containsExactly((Object) null);
    assertRejected(
        () -> custom.decodeArguments(custom.encodeUntypedArguments(new Object[2]), types),
        "found 2");
  }

  @Test
  void plainJsonReadsUnderAnySerializer() {
    assertThat(custom.decode("{\"url\":\"u\"}", Page.class)).isEqualTo(new Page("u"));
    assertThat(custom.decodeArguments("[1]", new Type[] {int.class})).containsExactly(1);
    assertThat(custom.encodeError(new IOException("x"))).startsWith("{");
  }

  @Test
  void failuresNameTheirCause() {
    String stored = custom.encode(1, int.class);
    assertRejected(() -> CODEC.decode(stored, int.class), "\"mine\"");
    assertRejected(
        () -> new Codec(new Mangling("other"), LIMIT).decode(stored, int.class), "\"mine\"");
    assertRejected(() -> custom.decode(stored, Page.class), "Page");
    assertRejected(() -> custom.encodeUntyped(Thread.currentThread()), "Thread");
    assertRejected(
        () -> new Codec(new Mangling("mine"), 30).encodeUntyped("a".repeat(30)), "30 bytes");
    assertRejected(() -> new Codec(new Mangling("a:b"), LIMIT), "a:b");
  }

  @Test
  void aUsersModuleAppliesEvenToScalars() {
    SimpleModule module = new SimpleModule().addSerializer(Long.class, ToStringSerializer.instance);
    Codec configured = new Codec(Serializer.json(builder -> builder.addModule(module)), LIMIT);
    assertThat(configured.encode(5L, Long.class)).isEqualTo("\"5\"");
    assertThat(Serializer.json())
        .isSameAs(Serializer.json())
        .extracting(Serializer::name)
        .isEqualTo("json");
  }
}
