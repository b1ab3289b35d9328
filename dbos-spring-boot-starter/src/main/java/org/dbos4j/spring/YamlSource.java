package org.dbos4j.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import module java.base;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.PropertySourceOrigin;
import org.springframework.boot.origin.TextResourceOrigin;

/// Compares parsed properties with the text of their file. YAML converts unquoted scalars before
/// Boot binds them: `1.10` to 1.1, `010` to 8 and `no` to false.
final class YamlSource {
  /// An optional anchor or tag, and then the scalar.
  private static final Pattern SCALAR = Pattern.compile("(?:[&!]\\S+\\s+)*([^\\s,\\]}]+)");

  private YamlSource() {}

  /// @param numeric whether the target is a number, in which `_` may separate digits
  static boolean isReadAsWritten(ConfigurationProperty property, boolean numeric) {
    Object value = property.getValue();
    if (!(value instanceof Number || value instanceof Boolean)) {
      return true;
    }
    String text = readScalar(findTextOrigin(property.getOrigin()));
    if (text == null) {
      // Without the text, as from a configuration server, 1.1 and 1.10 are indistinguishable.
      return !(value instanceof Double);
    }
    return value.toString().equals(numeric ? text.replace("_", "") : text);
  }

  /// Whether the file of `origin` has the mapping key `key`. It is true if there is no file.
  static boolean containsKey(@Nullable Origin origin, String key) {
    String text = readFile(findTextOrigin(origin));
    return text == null
        || Pattern.compile("(?<![\\w.])" + Pattern.quote(key) + "(]|\\s*:)").matcher(text).find();
  }

  private static @Nullable TextResourceOrigin findTextOrigin(@Nullable Origin origin) {
    return switch (origin) {
      case TextResourceOrigin text -> text;
      case PropertySourceOrigin source -> findTextOrigin(source.getOrigin());
      case null, default -> null;
    };
  }

  private static @Nullable String readScalar(@Nullable TextResourceOrigin origin) {
    String text = readFile(origin);
    TextResourceOrigin.Location location = origin == null ? null : origin.getLocation();
    if (text == null || location == null) {
      return null;
    }
    String line = text.lines().skip(location.getLine()).findFirst().orElse("");
    // SnakeYAML counts columns in code points.
    int[] remainder = line.codePoints().skip(location.getColumn()).toArray();
    Matcher scalar = SCALAR.matcher(new String(remainder, 0, remainder.length));
    return scalar.lookingAt() ? scalar.group(1) : null;
  }

  private static @Nullable String readFile(@Nullable TextResourceOrigin origin) {
    try {
      return origin == null || origin.getResource() == null
          ? null
          : origin.getResource().getContentAsString(UTF_8).replace("\uFEFF", "");
    } catch (IOException _) {
      return null;
    }
  }
}
