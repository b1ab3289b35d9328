package org.dbos4j.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.internal.codec.CodecAssertions.CODEC;
import static org.dbos4j.internal.codec.CodecAssertions.assertRejected;
import static org.dbos4j.internal.codec.CodecAssertions.assertRoundTrips;
import static org.dbos4j.internal.codec.CodecAssertions.assertUnreadable;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.dbos4j.Serializer;
import org.dbos4j.TypeToken;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"UnusedVariable", "serial", "HidingField", "ClassCanBeStatic"})
class RoundTripValidatorTest {
  interface Shape {}

  record Circle(int radius) implements Shape {}

  record Holder(Object content) {}

  static class Base {
    int id;
  }

  static class Derived extends Base {
    int extra;
  }

  static class Hiding extends Base {
    int id;
  }

  static class Paged extends ArrayList<String> {
    int total;
  }

  static class Node {
    Node next;
  }

  record Bases(Map<String, List<Optional<Base>>> all) {}

  class Inner {
    Object outer() {
      return RoundTripValidatorTest.this;
    }
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
  @JsonSubTypes(@JsonSubTypes.Type(Named.class))
  interface ByName {}

  record Named(int n) implements ByName {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
  interface ByClass {}

  record Classed(int n) implements ByClass {}

  @JsonDeserialize(as = Only.class)
  interface Single {}

  record Only(int n) implements Single {}

  @Test
  void aSubclassIsNotItsBase() {
    assertRejected(new Derived(), Base.class, "Derived", "Base");
    assertRejected(new Base[] {new Base(), new Derived()}, Base[].class, "Derived");
    assertRejected(
        new Bases(Map.of("a", List.of(Optional.of(new Derived())))), Bases.class, "Derived");
    assertRejected(
        Map.of(new Derived(), 1), new TypeToken<Map<Base, Integer>>() {}.type(), "Derived");
    assertRejected(new Circle(1), Shape.class, "Circle", "Shape");
    assertRejected("text", Base.class, "String");
  }

  @Test
  void objectHoldsOnlyWhatJsonGivesBack() {
    assertRoundTrips(Map.of("a", List.of(1, "b", true, 1.5, Map.of())), Object.class);
    for (Object value :
        List.of(
            new Circle(1),
            new Base(),
            Thread.State.NEW,
            Double.NaN,
            new int[0],
            Set.of(),
            new Object())) {
      String name = value.getClass().getTypeName();
      assertRejected(value, Object.class, name);
      assertRejected(List.of(Map.of("a", value)), Object.class, name);
      assertRejected(() -> CODEC.encodeUntyped(List.of(new Holder(value))), name);
    }
    assertRejected(Map.of(1, 2), Object.class, "Integer");
  }

  @Test
  void nonDataTypesAreRejectedByName() {
    Supplier<String> lambda = () -> "x";
    assertRejected(Thread.currentThread(), Thread.class, "java.lang.Thread");
    assertRejected(lambda, new TypeToken<Supplier<String>>() {}.type(), "lambda");
    assertRejected(Stream.of(1), Stream.class, "java.util.stream");
    assertRejected(
        new ByteArrayInputStream(new byte[1]), InputStream.class, "ByteArrayInputStream");
    for (Object value :
        List.of(
            Thread.currentThread(),
            lambda,
            List.of(1).iterator(),
            new Hiding(),
            new Paged(),
            new Inner(),
            new Base() {},
            new Random(1),
            String.class)) {
      assertRejected(() -> CODEC.encodeUntyped(value), value.getClass().getName());
    }
    assertRejected(new Paged(), new TypeToken<List<String>>() {}.type(), "Paged");
    assertRejected(
        new TreeSet<String>(Comparator.reverseOrder()),
        new TypeToken<SortedSet<String>>() {}.type(),
        "comparator");
    assertRejected(
        Optional.of(Optional.empty()),
        new TypeToken<Optional<Optional<String>>>() {}.type(),
        "Optional");
  }

  @Test
  void jacksonsAnnotationsWorkButMayNotNameAClass() {
    assertRoundTrips(new Named(1), ByName.class);
    assertRoundTrips(new Only(1), Single.class);
    Type list = new TypeToken<List<ByName>>() {}.type();
    assertThat(CODEC.roundTrip(List.of(new Named(1)), list).value())
        .isEqualTo(List.of(new Named(1)));
    assertRejected(new Classed(1), ByClass.class, "Classed");
    assertUnreadable("{\"@class\":\"" + Classed.class.getName() + "\"}", ByClass.class);
  }

  @Test
  void rejectsCyclesAndExcessiveDepth() {
    Node loop = new Node();
    loop.next = loop;
    assertRejected(loop, Node.class, "Node", "cycle");
    List<Object> list = new ArrayList<>();
    list.add(list);
    assertRejected(list, Object.class, "cycle");

    Node deepest = null;
    for (int i = 0; i < 1_000; i++) {
      Node node = new Node();
      node.next = deepest;
      deepest = node;
    }
    assertThat(CODEC.roundTrip(deepest, Node.class).value()).isInstanceOf(Node.class);
    loop.next = deepest;
    assertRejected(loop, Node.class, "1000");
    assertRejected(() -> CODEC.decode("[".repeat(1_001) + "]".repeat(1_001), Object.class), "1000");
  }

  @Test
  void theLimitCountsUtf8() {
    Codec small = new Codec(Serializer.json(), 14);
    for (String fits :
        List.of("a".repeat(12), "é".repeat(6), "€".repeat(4), "😀".repeat(3), "\ud800".repeat(2))) {
      assertThat(small.encode(fits, String.class).getBytes(UTF_8)).hasSize(14);
      assertRejected(() -> small.encode(fits + "a", String.class), "14 bytes");
    }
    Codec medium = new Codec(Serializer.json(), 100_000);
    assertRejected(
        () -> medium.encodeUntyped(Collections.nCopies(Integer.MAX_VALUE, "x")), "100,000 bytes");
  }

  @Test
  void jacksonsOwnStringLimitDoesNotApply() {
    String large = "a".repeat(20_000_100);
    assertThat(large.equals(CODEC.roundTrip(large, String.class).value())).isTrue();
  }
}
