package org.dbos4j.internal.util;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import org.dbos4j.DBOSException;
import org.jspecify.annotations.Nullable;

/// Validates arguments before anything is written. Each message names the parameter.
public final class Preconditions {
  /// Two names of this size still fit one index entry.
  public static final int MAX_NAME_BYTES = 1024;

  private Preconditions() {}

  /// Validates an ID, key, topic or name.
  public static String checkName(String parameter, @Nullable String value) {
    if (value == null || value.isEmpty()) {
      throw new DBOSException(parameter + " must not be null or empty");
    }
    if (!fitsNameLimit(value)) {
      throw new DBOSException(parameter + " exceeds the limit of " + MAX_NAME_BYTES + " bytes");
    }
    for (int i = 0; i < value.length(); ) {
      int codePoint = value.codePointAt(i);
      if (codePoint == 0
          || (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE)) {
        throw new DBOSException(parameter + " must not contain a NUL or an unpaired surrogate");
      }
      i += Character.charCount(codePoint);
    }
    return value;
  }

  public static boolean fitsNameLimit(String value) {
    return value.length() <= MAX_NAME_BYTES / 3
        || (value.length() <= MAX_NAME_BYTES && value.getBytes(UTF_8).length <= MAX_NAME_BYTES);
  }

  public static int checkAtLeastOne(String parameter, int value) {
    checkArgument(value >= 1, parameter, "at least 1", value);
    return value;
  }

  public static Duration checkPositive(String parameter, Duration value) {
    checkArgument(value.isPositive(), parameter, "positive", value);
    return value;
  }

  public static Duration checkNotNegative(String parameter, Duration value) {
    checkArgument(!value.isNegative(), parameter, "zero or positive", value);
    return value;
  }

  public static void checkArgument(boolean valid, String parameter, String expected, Object value) {
    if (!valid) {
      throw new DBOSException(parameter + " must be " + expected + ", but was " + value);
    }
  }
}
