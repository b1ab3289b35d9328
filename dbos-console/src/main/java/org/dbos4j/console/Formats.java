package org.dbos4j.console;

import module java.base;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import org.dbos4j.StoredValue;
import org.dbos4j.WorkflowInfo;

/// Formats times and stored values for display.
final class Formats {
  private static final DateTimeFormatter TIMESTAMP_FORMAT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS 'UTC'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  /// Limits the nesting depth, because indentation multiplies the size of deeply nested JSON.
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(16).build())
          .build();

  private static final DefaultPrettyPrinter PRETTY_PRINTER =
      new DefaultPrettyPrinter(
              Separators.createDefaultInstance()
                  .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                  .withArrayEmptySeparator("")
                  .withObjectEmptySeparator(""))
          .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);

  private Formats() {}

  static String formatTimestamp(Instant time) {
    return TIMESTAMP_FORMAT.format(time);
  }

  static String formatRelativeTime(Instant time) {
    Instant now = Instant.now();
    Duration distance = Duration.between(time, now).abs();
    if (distance.toSeconds() == 0) {
      return "now";
    }
    String text =
        distance.toMinutes() == 0 ? distance.toSeconds() + " s" : formatDuration(distance);
    return time.isAfter(now) ? "in " + text : text + " ago";
  }

  static String formatDuration(Duration duration) {
    if (duration.toDays() > 0) {
      return duration.toDays() + " d" + formatPart(duration.toHoursPart(), "h");
    } else if (duration.toHours() > 0) {
      return duration.toHours() + " h" + formatPart(duration.toMinutesPart(), "min");
    } else if (duration.toMinutes() > 0) {
      return duration.toMinutes() + " min" + formatPart(duration.toSecondsPart(), "s");
    } else if (duration.toSeconds() > 0) {
      int tenths = duration.toMillisPart() / 100;
      return duration.toSeconds() + (tenths == 0 ? "" : "." + tenths) + " s";
    }
    return duration.toMillis() > 0 ? duration.toMillis() + " ms" : "< 1 ms";
  }

  static String formatElapsedTime(WorkflowInfo workflow) {
    Instant started = workflow.startedAt();
    Instant finished = workflow.finishedAt();
    return started == null || finished == null
        ? "–"
        : formatDuration(Duration.between(started, finished));
  }

  static String formatSeconds(Duration duration) {
    return BigDecimal.valueOf(duration.toSeconds())
        .add(BigDecimal.valueOf(duration.toNanosPart(), 9))
        .stripTrailingZeros()
        .toPlainString();
  }

  /// Indents JSON and preserves the text of its numbers. Returns other text unchanged.
  static String formatJson(StoredValue value) {
    StringWriter text = new StringWriter();
    try (JsonParser in = JSON.createParser(value.text());
        JsonGenerator out =
            JSON.createGenerator(text).setPrettyPrinter(PRETTY_PRINTER.createInstance())) {
      while (in.nextToken() != null) {
        if (in.currentToken().isNumeric()) {
          out.writeNumber(in.getText());
        } else {
          out.copyCurrentEvent(in);
        }
      }
    } catch (IOException _) {
      return value.text();
    }
    return text.toString();
  }

  private static String formatPart(int count, String unit) {
    return count == 0 ? "" : " " + count + " " + unit;
  }
}
