package org.dbos4j.internal.codec.json;

import module java.base;

import org.dbos4j.SerializationException;

/// Collects JSON as text that Postgres can store, and throws as soon as it exceeds the size limit.
final class BoundedJsonWriter extends Writer {
  private static final Pattern SURROGATE_OR_BACKSLASH =
      Pattern.compile("\\\\(?:\\\\|u(d[89a-f][0-9a-f]{2}))");

  private static final int CHUNK_CHARS = 1 << 16;

  /// A single builder would double as it grew, and use three times the limit before reaching it.
  private final List<String> chunks = new ArrayList<>(0);

  private final StringBuilder last;
  private final int maxBytes;
  private long bytes;
  private boolean hasSurrogates;

  BoundedJsonWriter(String asciiPrefix, int maxBytes) {
    this.last = new StringBuilder(asciiPrefix);
    this.maxBytes = maxBytes;
    this.bytes = asciiPrefix.length();
  }

  @Override
  public void write(char[] chars, int offset, int length) {
    int extra = 0;
    for (int i = offset; i < offset + length; i++) {
      char c = chars[i];
      if (c >= 0x80) {
        boolean surrogate = Character.isSurrogate(c);
        hasSurrogates |= surrogate;
        extra += c < 0x800 || surrogate ? 1 : 2;
      }
    }
    addBytes((long) length + extra);
    last.append(chars, offset, length);
    if (last.length() >= CHUNK_CHARS) {
      chunks.add(last.toString());
      last.setLength(0);
    }
  }

  /// The text. Jackson has escaped NUL, but not unpaired surrogates, which UTF-8 cannot encode.
  String finish() {
    String text = last.toString();
    if (!chunks.isEmpty()) {
      chunks.add(text);
      text = String.join("", chunks);
    }
    if (!hasSurrogates) {
      return text;
    }
    StringBuilder escaped = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); ) {
      int point = text.codePointAt(i);
      if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
        addBytes(4);
        escaped.append("\\u").append(Integer.toHexString(point));
      } else {
        escaped.appendCodePoint(point);
      }
      i += Character.charCount(point);
    }
    return escaped.toString();
  }

  /// Jackson rejects a map key with an escaped unpaired surrogate, but accepts the character
  /// itself.
  static String unescapeSurrogates(String stored) {
    if (stored.indexOf('\\') < 0 || !stored.contains("\\ud")) {
      return stored;
    }
    return SURROGATE_OR_BACKSLASH
        .matcher(stored)
        .replaceAll(escape ->
            escape.group(1) == null
                ? "$0"
                : Character.toString(Integer.parseInt(escape.group(1), 16)));
  }

  private void addBytes(long more) {
    bytes += more;
    if (bytes > maxBytes) {
      throw new SerializationException(
          String.format(
              Locale.ROOT,
              "it is larger than the limit of %,d bytes. Keep the data elsewhere and pass its key.",
              maxBytes));
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}
}
