package org.dbos4j;

import static java.nio.charset.StandardCharsets.UTF_8;

import module java.base;

import org.jspecify.annotations.Nullable;

/// Validates settings. Every failure is an [InvalidSettingException].
final class Settings {
  static final Duration MILLISECOND = Duration.ofMillis(1);

  // Keeps every duration convertible to nanoseconds, and to a Postgres timestamp.
  private static final Duration MAX_DURATION = Duration.ofDays(36_500);
  private static final int MAX_IDENTIFIER_BYTES = 63;
  private static final Pattern APP_NAME = Pattern.compile("[a-z0-9_-]{3,256}");

  private Settings() {}

  /// Reads a blank environment variable as null, because deployment tools often write one for
  /// "unset".
  static @Nullable String getVariable(Map<String, String> env, String name) {
    String value = env.get(name);
    return value == null || value.isBlank() ? null : value.strip();
  }

  static String checkAppName(String appName) {
    // The value is not quoted: if the arguments of Config.of are swapped, it is the URL.
    check(
        APP_NAME.matcher(checkNotNull("appName", appName)).matches(),
        "appName",
        "must be 3 to 256 characters from a-z, 0-9, '-' and '_', such as \"order-service\"");
    return appName;
  }

  static void checkIdentifier(String setting, String value) {
    checkText(setting, value, MAX_IDENTIFIER_BYTES);
  }

  static void checkText(String setting, String value, int maxBytes) {
    check(!checkNotNull(setting, value).isBlank(), setting, "must not be blank");
    check(
        value.indexOf(0) < 0 && UTF_8.newEncoder().canEncode(value),
        setting,
        "must not contain a NUL or an unpaired surrogate, which Postgres cannot store");
    int bytes = value.getBytes(UTF_8).length;
    check(bytes <= maxBytes, setting, "must be at most " + maxBytes + " bytes, but was " + bytes);
  }

  static void checkAtLeastOne(String setting, int value) {
    check(value >= 1, setting, "must be at least 1, but was " + value);
  }

  static void checkDuration(String setting, Duration value, Duration min) {
    checkDuration(setting, value, min, MAX_DURATION);
  }

  static void checkDuration(String setting, Duration value, Duration min, Duration max) {
    if (checkNotNull(setting, value).compareTo(min) < 0 || value.compareTo(max) > 0) {
      throw new InvalidSettingException(
          setting,
          "must be between %s ms and %s days, but was %s"
              .formatted(min.toMillis(), max.toDays(), value));
    }
  }

  static <T> T checkNotNull(String setting, @Nullable T value) {
    if (value == null) {
      throw new InvalidSettingException(setting, "must not be null");
    }
    return value;
  }

  static void check(boolean valid, String setting, String reason) {
    if (!valid) {
      throw new InvalidSettingException(setting, reason);
    }
  }
}
