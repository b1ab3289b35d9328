package org.dbos4j.internal.codec.exception;

import module java.base;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import org.dbos4j.internal.codec.exception.Snapshot.Kind;
import org.dbos4j.internal.codec.json.Classes;
import org.dbos4j.internal.codec.json.Json;
import org.jspecify.annotations.Nullable;

/// Captures as much as possible of the objects that one exception references. An object is stored
/// as an ordinary value if it is one, else member by member, and is otherwise dropped. Every
/// snapshot is read back before it is accepted.
@SuppressWarnings("ReferenceEquality")
final class SnapshotWriter {
  private static final int MAX_DEPTH = 6;
  private static final int MAX_MEMBERS = 512;

  /// The traversal that the exception belongs to.
  interface Context {
    /// Returns null if `error` closes a cycle or exceeds the number of stored exceptions.
    @Nullable StoredException captureLinked(@Nullable Throwable error);

    /// Makes `type` available to the verifying reader.
    void registerClass(Class<?> type);
  }

  private final Json json;
  private final int maxBytes;
  private final boolean preferMembers;
  private final Context context;
  private final SnapshotReader verifier;
  private final Set<Object> ancestors = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<String> omissions = new ArrayList<>();
  private int memberCount;

  /// @param preferMembers whether to store even an ordinary value member by member
  SnapshotWriter(SnapshotReader verifier, int maxBytes, boolean preferMembers, Context context) {
    this.preferMembers = preferMembers;
    this.json = verifier.json();
    this.maxBytes = maxBytes;
    this.context = context;
    this.verifier = verifier;
  }

  /// Describes each field that was dropped or redacted, without its value.
  List<String> getOmissions() {
    return omissions;
  }

  /// Returns null if `value` is dropped.
  ///
  /// @param path the field names from the exception to `value`, separated by dots
  @Nullable Snapshot capture(String path, @Nullable Object value, Type type) {
    return captureMember(path, value, type, false);
  }

  /// Returns `value` as an ordinary value even if it is a constant, or null if it is not one.
  @Nullable TokenBuffer captureOrdinaryValue(String name, Object value, Type type) {
    Snapshot snapshot = tryStrategy(() -> captureValue(Kind.VALUE, name, value, type), type);
    return snapshot == null ? null : snapshot.value();
  }

  /// Captures an argument of a JDK constructor. It is part of the message, so it is not redacted.
  @Nullable Snapshot captureArgument(String name, Object value, Type type) {
    return switch (value) {
      case String text ->
          Snapshot.ofValue(
              Kind.VALUE,
              Json.DEFAULT.tokens(
                  json.write(truncate(text, maxBytes), String.class, Integer.MAX_VALUE)));
      default -> capture(name, value, type);
    };
  }

  static String truncate(String text, int maxLength) {
    return text.length() <= maxLength ? text : text.substring(0, maxLength) + "...";
  }

  private @Nullable Snapshot captureMember(
      String path, @Nullable Object value, Type type, boolean ownerCreatesMaps) {
    if (value == null) {
      return Snapshot.of(Kind.NULL);
    }
    if (value instanceof Throwable error) {
      return captureException(error);
    }
    JavaType resolved = Snapshot.TYPES.constructType(type);
    List<Callable<@Nullable Snapshot>> strategies =
        List.of(
            () -> captureConstant(value, resolved),
            () -> preferMembers ? captureMembers(path, value, resolved) : null,
            () -> captureValue(Kind.VALUE, path, value, type),
            () -> ownerCreatesMaps ? captureEntries(path, value, resolved) : null,
            () -> captureClass(value),
            () -> preferMembers ? null : captureMembers(path, value, resolved));
    for (Callable<@Nullable Snapshot> strategy : strategies) {
      Snapshot snapshot = tryStrategy(strategy, type);
      if (snapshot != null) {
        return snapshot;
      }
    }
    omissions.add(path + " (" + value.getClass().getTypeName() + ")");
    return null;
  }

  private @Nullable Snapshot tryStrategy(Callable<@Nullable Snapshot> strategy, Type type) {
    int omissionCount = omissions.size();
    try {
      Snapshot snapshot = strategy.call();
      if (snapshot != null) {
        var _ = verifier.read(snapshot, type);
        return snapshot;
      }
    } catch (Exception | LinkageError | StackOverflowError _) {
      // The failure is not logged, because it may quote the value.
    }
    omissions.subList(omissionCount, omissions.size()).clear();
    return null;
  }

  private Snapshot captureException(Throwable error) {
    if (error == verifier.cause()) {
      return Snapshot.of(Kind.CAUSE);
    }
    StoredException stored = context.captureLinked(error);
    return stored == null ? Snapshot.of(Kind.NULL) : Snapshot.ofException(stored);
  }

  private static @Nullable Snapshot captureConstant(Object value, JavaType type)
      throws IllegalAccessException {
    if (type.isEnumType() || Classes.isJdk(type.getRawClass())) {
      return null;
    }
    for (Field constant : Snapshot.findConstants(type.getRawClass()).toList()) {
      if (constant.get(null) == value) {
        return Snapshot.ofName(Kind.CONSTANT, constant.getName());
      }
    }
    return null;
  }

  private Snapshot captureValue(Kind kind, String path, Object value, Type type)
      throws IOException {
    String text = json.write(value, type, maxBytes);
    String redacted = value instanceof Enum<?> ? text : CredentialRedactor.redact(path, text);
    if (!redacted.equals(text)) {
      omissions.add(path + " (credentials)");
    }
    return Snapshot.ofValue(kind, Json.DEFAULT.tokens(redacted));
  }

  private @Nullable Snapshot captureEntries(String path, Object value, JavaType type)
      throws IOException {
    return value instanceof Map<?, ?> map && type.isMapLikeType()
        ? captureValue(Kind.ENTRIES, path, new LinkedHashMap<>(map), Snapshot.getEntriesType(type))
        : null;
  }

  private @Nullable Snapshot captureClass(Object value) {
    if (!(value instanceof Class<?> named) || named.isHidden()) {
      return null;
    }
    context.registerClass(named);
    return Snapshot.ofName(Kind.CLASS, named.getName());
  }

  private @Nullable Snapshot captureMembers(String path, Object value, JavaType type)
      throws ReflectiveOperationException {
    if (ancestors.size() >= MAX_DEPTH || !ancestors.add(value)) {
      return null;
    }
    try {
      return switch (value) {
        case Object[] array when type.isArrayType() ->
            captureElements(path, Arrays.asList(array), type);
        case Collection<?> elements when type.isCollectionLikeType() ->
            captureElements(path, elements, type);
        default -> captureFields(path, value, type);
      };
    } finally {
      ancestors.remove(value);
    }
  }

  /// A collection is complete or dropped, because a shorter one would be misread.
  private @Nullable Snapshot captureElements(String path, Collection<?> elements, JavaType type) {
    Map<String, Snapshot> members = new LinkedHashMap<>();
    for (Object element : elements) {
      Snapshot member =
          ++memberCount > MAX_MEMBERS || CredentialRedactor.isCredentialHeader(element)
              ? null
              : capture(path, element, type.getContentType());
      if (member == null) {
        return null;
      }
      members.put(Integer.toString(members.size()), member);
    }
    return Snapshot.ofMembers(Kind.ELEMENTS, members);
  }

  /// Only a record or a `Serializable` may lose fields. Any other object with an unstorable field
  /// is probably a client or a connection, whose configuration must not be stored.
  private @Nullable Snapshot captureFields(String path, Object value, JavaType type)
      throws ReflectiveOperationException {
    Class<?> raw = type.getRawClass();
    if (!SnapshotReader.isDecomposable(raw) || !isInterchangeable(value.getClass(), raw)) {
      return null;
    }
    boolean mayLoseFields = value instanceof Record || value instanceof Serializable;
    Map<String, Snapshot> members = new LinkedHashMap<>();
    for (Field field : Classes.getOwnFields(raw)) {
      field.setAccessible(true);
      Object fieldValue = field.get(value);
      if (++memberCount > MAX_MEMBERS || CredentialRedactor.isCredentialHeader(fieldValue)) {
        return null;
      }
      JavaType fieldType = Snapshot.resolveFieldType(type, field);
      Snapshot member =
          captureMember(path + "." + field.getName(), fieldValue, fieldType, !raw.isRecord());
      if (member == null && !mayLoseFields) {
        return null;
      }
      members.put(field.getName(), member == null ? Snapshot.of(Kind.NULL) : member);
    }
    return Snapshot.ofMembers(Kind.OBJECT, members);
  }

  /// A non-public subclass that inherits `equals` from `declared`, such as a read-only view, is
  /// stored as `declared`.
  private static boolean isInterchangeable(Class<?> actual, Class<?> declared)
      throws NoSuchMethodException {
    return actual == declared
        || (!Modifier.isPublic(actual.getModifiers())
            && actual.getMethod("equals", Object.class).getDeclaringClass() == declared);
  }
}
