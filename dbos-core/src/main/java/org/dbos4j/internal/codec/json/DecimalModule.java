package org.dbos4j.internal.codec.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.StdScalarSerializer;
import java.io.IOException;
import java.math.BigDecimal;

/// Marks a `BigDecimal` that a `Double` would round, so that it keeps its digits when it is read as
/// `Object`. The marker is a redundant exponent, as in `0.123456789012345678e0` or `1e+000400`,
/// which any JSON parser reads as the same number. An unmarked fraction is read as a `Double`.
@SuppressWarnings("serial")
final class DecimalModule extends SimpleModule {
  /// A `Double` holds every decimal within both limits.
  private static final int MAX_EXACT_PRECISION = 15;

  private static final int MAX_EXACT_SCALE = 290;

  DecimalModule() {
    addSerializer(
        BigDecimal.class,
        new StdScalarSerializer<>(BigDecimal.class) {
          @Override
          public void serialize(BigDecimal value, JsonGenerator out, SerializerProvider provider)
              throws IOException {
            if (value.scale() == 0 || fitsDouble(value)) {
              out.writeNumber(value);
            } else {
              out.writeNumber(addMarker(value.toString()));
            }
          }
        });
  }

  /// Whether the fraction at the parser's position must be read as a `BigDecimal`.
  static boolean requiresBigDecimal(JsonParser in) throws IOException {
    String text = in.getText();
    return (text.endsWith("e0") || text.contains("e+000") || text.contains("e-000"))
        && !fitsDouble(new BigDecimal(text));
  }

  private static String addMarker(String text) {
    return text.contains("E") ? text.replace("E+", "e+000").replace("E-", "e-000") : text + "e0";
  }

  private static boolean fitsDouble(BigDecimal value) {
    if (value.precision() <= MAX_EXACT_PRECISION
        && Math.abs((long) value.scale()) <= MAX_EXACT_SCALE) {
      return true;
    }
    double rounded = value.doubleValue();
    return Double.isFinite(rounded) && BigDecimal.valueOf(rounded).compareTo(value) == 0;
  }
}
