package org.dbos4j.internal.codec.exception;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.regex.Pattern.CASE_INSENSITIVE;

import module java.base;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import org.dbos4j.SerializationException;
import org.dbos4j.internal.codec.json.Json;
import org.jspecify.annotations.Nullable;

/// Replaces the credentials in the JSON of an exception's field. It works on the JSON, so it does
/// not depend on the classes that a library uses for requests and headers.
final class CredentialRedactor {
  /// The replacement is also valid Base64, so it can be read as a `byte[]`.
  private static final String REDACTED = "REDACTED";

  private static final int MAX_NAME_LENGTH = 100;

  private static final String HEADER_NAMES =
      "(?:[a-z0-9]+-)*(?:authorization|cookie|api-?key|subscription-key)"
          + "|(?:[a-z0-9]+-)+(?:token|secret|password|signature)";

  /// The name of a header that carries a credential.
  private static final Pattern HEADER = Pattern.compile(HEADER_NAMES, CASE_INSENSITIVE);

  /// Such a name where a value stands, as in a list of names and values. It is narrower, because an
  /// error code such as `invalid-token` must not match.
  private static final Pattern HEADER_AS_VALUE =
      Pattern.compile(
          "(?:proxy-)?authorization|(?:set-)?cookie|api-?key|(?:access|auth|private)-token"
              + "|(?=x-|ocp-)(?:"
              + HEADER_NAMES
              + ")",
          CASE_INSENSITIVE);

  /// The name of a field or map key that holds a credential.
  private static final Pattern NAME =
      Pattern.compile(
          HEADER_NAMES
              + "|.*(?:password|passwd|passphrase|secret|credentials?|cookies?"
              + "|auth(?:orization)?[-_]?header|(?:api|secret|access|private)[-_]?key"
              + "|(?:access|api|auth|bearer|refresh|security|session)[-_]?token)",
          CASE_INSENSITIVE);

  /// Further names that hold a credential only as query parameters.
  private static final Pattern PARAMETER =
      Pattern.compile("key|token|sig|signature", CASE_INSENSITIVE);

  private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]{6,}+={0,2}");
  private static final Pattern BEARER = Pattern.compile("Bearer [\\w.~+/=-]{8,}+");
  private static final Pattern HEADER_LINE = Pattern.compile("(?m)^([\\w-]++): *+(.++)");
  private static final Pattern URL = Pattern.compile("(?:[a-zA-Z][\\w+.:-]*+)?/\\S*+");
  private static final Pattern USER_INFO = Pattern.compile("(?<=://)[^/?#]*@");
  private static final Pattern QUERY_PARAMETER =
      Pattern.compile("(?<=[?&;])([\\w.-]++)=([^&;#]*+)");

  private static final JsonMapper TREES =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private CredentialRedactor() {}

  /// Returns `text` itself if it holds no credential.
  ///
  /// @param path the field names from the exception to the value, separated by dots
  static String redact(String path, String text) throws IOException {
    // A type tag would hide a header's name or value inside an object.
    JsonNode tree = TREES.readTree(Json.DEFAULT.tokens(Json.removeTypeTags(text)).asParser());
    List<String> names = List.of(path.split("\\.", -1));
    boolean isCredential =
        isCredentialName(names.getLast(), tree.isObject())
            || names.stream()
                .limit(names.size() - 1)
                .anyMatch(name -> isCredentialName(name, true));
    JsonNode redacted = redactNode(tree, isCredential);
    return redacted.equals(tree) ? text : TREES.writeValueAsString(redacted);
  }

  /// Whether `value` is a header name, as text or as bytes, whose value is a credential.
  static boolean isCredentialHeader(@Nullable Object value) {
    return switch (value) {
      case CharSequence name -> matchesName(HEADER_AS_VALUE, name);
      case byte[] name when name.length <= MAX_NAME_LENGTH ->
          matchesName(HEADER_AS_VALUE, new String(name, ISO_8859_1));
      case null, default -> false;
    };
  }

  private static JsonNode redactNode(JsonNode node, boolean isCredential) {
    return switch (node) {
      case TextNode text -> new TextNode(isCredential ? REDACTED : redactText(text.textValue()));
      case ArrayNode array -> redactArray(array, isCredential);
      case ObjectNode object -> redactObject(object, isCredential);
      default -> node;
    };
  }

  /// Headers may be stored as alternating names and values.
  private static JsonNode redactArray(ArrayNode array, boolean isCredential) {
    ArrayNode copy = array.arrayNode();
    boolean followsHeader = false;
    for (JsonNode element : array) {
      if (element.isTextual() && isBinaryHeaderName(element.textValue())) {
        throw new SerializationException("it holds a credential header in binary form");
      }
      copy.add(redactNode(element, isCredential || followsHeader));
      followsHeader = isHeaderNode(element);
    }
    return copy;
  }

  /// A header may be stored as an object with a name and a value.
  private static JsonNode redactObject(ObjectNode object, boolean isCredential) {
    boolean isHeader = object.valueStream().anyMatch(CredentialRedactor::isHeaderNode);
    ObjectNode copy = object.objectNode();
    object.forEachEntry((name, value) -> {
      boolean isHeaderValue = isHeader && (name.equals("value") || name.equals("values"));
      boolean holdsCredential =
          isCredential || isHeaderValue || isCredentialName(name, value.isObject());
      copy.set(name, redactNode(value, holdsCredential));
    });
    return copy;
  }

  private static String redactText(String text) {

    if (BEARER.matcher(text).matches()) {
      return REDACTED;
    }
    if (URL.matcher(text).matches()) {
      return redactValues(
          USER_INFO.matcher(text).replaceFirst(REDACTED + "@"),
          QUERY_PARAMETER,
          name -> matchesName(NAME, name) || matchesName(PARAMETER, name));
    }
    return redactValues(text, HEADER_LINE, name -> matchesName(HEADER, name));
  }

  /// @param pair matches a name as group 1, and ends with its value as group 2
  private static String redactValues(String text, Pattern pair, Predicate<String> isCredential) {
    return pair.matcher(text)
        .replaceAll(match ->
            isCredential.test(match.group(1))
                ? text.substring(match.start(), match.start(2)) + REDACTED
                : "$0");
  }

  /// The value of such a header cannot be located in the JSON, so the field is not stored.
  private static boolean isBinaryHeaderName(String text) {
    return text.length() % 4 == 0
        && matchesName(BASE64, text)
        && isCredentialHeader(Base64.getDecoder().decode(text));
  }

  /// An object named `authorization` is a payment's authorization, and not a header's value.
  private static boolean isCredentialName(String name, boolean holdsObject) {
    return matchesName(NAME, name) && !(holdsObject && name.equals("authorization"));
  }

  private static boolean isHeaderNode(JsonNode node) {
    return isCredentialHeader(node.textValue());
  }

  private static boolean matchesName(Pattern pattern, CharSequence name) {
    return name.length() <= MAX_NAME_LENGTH && pattern.matcher(name).matches();
  }
}
