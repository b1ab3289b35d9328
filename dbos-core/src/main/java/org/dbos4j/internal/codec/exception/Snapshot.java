package org.dbos4j.internal.codec.exception;

import module java.base;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import org.jspecify.annotations.Nullable;

/// What can be stored of one object that an exception references. It is read by the declared type
/// of the field that holds it. The names of the components and kinds must never change.
///
/// @param members the snapshots of the fields by name, or of the elements by index
@JsonInclude(JsonInclude.Include.NON_NULL)
record Snapshot(
    Kind kind,
    @Nullable TokenBuffer value,
    @Nullable String name,
    @Nullable StoredException exception,
    @Nullable Map<String, Snapshot> members) {
  enum Kind {
    NULL,
    /// An ordinary `value`.
    VALUE,
    /// The entries of a map, in `value`. They are added to the map that its owner's constructor
    /// creates, because the declared type does not determine the map's class.
    ENTRIES,
    /// The static final field `name` of the declared class.
    CONSTANT,
    /// The `Class` object for `name`. The class is not initialized.
    CLASS,
    /// The cause of the exception that holds this snapshot.
    CAUSE,
    /// Another `exception`.
    EXCEPTION,
    /// An array, list or set of `members`.
    ELEMENTS,
    /// An instance of exactly the declared class, with `members` as its fields.
    OBJECT
  }

  static final TypeFactory TYPES = TypeFactory.defaultInstance();

  static Snapshot of(Kind kind) {
    return new Snapshot(kind, null, null, null, null);
  }

  static Snapshot ofValue(Kind kind, TokenBuffer value) {
    return new Snapshot(kind, value, null, null, null);
  }

  static Snapshot ofName(Kind kind, String name) {
    return new Snapshot(kind, null, name, null, null);
  }

  static Snapshot ofException(StoredException exception) {
    return new Snapshot(Kind.EXCEPTION, null, null, exception, null);
  }

  static Snapshot ofMembers(Kind kind, Map<String, Snapshot> members) {
    return new Snapshot(kind, null, null, null, members);
  }

  /// Returns the type of `field`, with the type arguments of `owner` substituted.
  static JavaType resolveFieldType(JavaType owner, Field field) {
    return TYPES.resolveMemberType(
        field.getGenericType(), owner.findSuperType(field.getDeclaringClass()).getBindings());
  }

  /// Returns the type as which the [Kind#ENTRIES] of a `mapType` are stored.
  static JavaType getEntriesType(JavaType mapType) {
    return TYPES.constructMapType(Map.class, mapType.getKeyType(), mapType.getContentType());
  }

  /// Returns the static final fields of `type` that can hold an instance of it.
  static Stream<Field> findConstants(Class<?> type) {
    return Arrays.stream(type.getDeclaredFields())
        .filter(field -> Modifier.isStatic(field.getModifiers()))
        .filter(field -> Modifier.isFinal(field.getModifiers()))
        .filter(field -> type.isAssignableFrom(field.getType()) && field.trySetAccessible());
  }
}
