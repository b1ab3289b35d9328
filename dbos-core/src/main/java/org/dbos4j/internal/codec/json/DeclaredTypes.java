package org.dbos4j.internal.codec.json;

import module java.base;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.json.JsonMapper;

/// Caches one mapper's [DeclaredType] for each type.
final class DeclaredTypes {
  private final JsonMapper mapper;
  private final BiConsumer<Object, Type> roundTripCheck;
  private final Map<Type, DeclaredType> known = new ConcurrentHashMap<>();

  /// @param roundTripCheck throws unless a value comes back equal when it is read as a type
  DeclaredTypes(JsonMapper mapper, BiConsumer<Object, Type> roundTripCheck) {
    this.mapper = mapper;
    this.roundTripCheck = roundTripCheck;
  }

  DeclaredType of(Type type) {
    DeclaredType declared = known.get(type);
    if (declared == null) {
      JavaType resolved = mapper.constructType(type);
      declared = new DeclaredType(resolved, mapper, this);
      known.put(type, declared);
    }
    return declared;
  }

  void requireRoundTrip(Object value, Type type) {
    roundTripCheck.accept(value, type);
  }
}
