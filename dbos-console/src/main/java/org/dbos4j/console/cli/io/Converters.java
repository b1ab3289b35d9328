package org.dbos4j.console.cli.io;

import module java.base;

import org.dbos4j.WorkflowStatus;
import picocli.CommandLine.TypeConversionException;

/// Parses enum constants, statuses and integers from arguments.
public final class Converters {
  private Converters() {}

  /// Ignores case, and accepts a dash or a space for an underscore.
  public static <E extends Enum<E>> E parseEnum(Class<E> type, String input) {
    try {
      return Enum.valueOf(type, toConstantName(input));
    } catch (IllegalArgumentException _) {
      throw new TypeConversionException(
          "'%s' is not one of %s."
              .formatted(input, ValueFormatter.formatNames(EnumSet.allOf(type))));
    }
  }

  public static List<WorkflowStatus> parseStatuses(String input) {
    Stream<WorkflowStatus> all = Stream.of(WorkflowStatus.values());
    return switch (toConstantName(input)) {
      case "FINISHED" -> all.filter(WorkflowStatus::isFinished).toList();
      case "UNFINISHED" -> all.filter(status -> !status.isFinished()).toList();
      case "FAILED" -> List.of(WorkflowStatus.ERROR);
      case "SUCCEEDED" -> List.of(WorkflowStatus.SUCCESS);
      case "CANCELED" -> List.of(WorkflowStatus.CANCELLED);
      case "QUEUED" -> List.of(WorkflowStatus.ENQUEUED);
      case "TIMEOUT", "TIMEDOUT" -> List.of(WorkflowStatus.TIMED_OUT);
      default -> List.of(parseEnum(WorkflowStatus.class, input));
    };
  }

  private static String toConstantName(String input) {
    return input.strip().toUpperCase(Locale.ROOT).replaceAll("[- ]", "_");
  }

  /// Accepts commas as thousands separators.
  public static int parseInt(String input) {
    String text = input.strip();
    try {
      return Integer.parseInt(text.matches("\\d{1,3}(,\\d{3})+") ? text.replace(",", "") : text);
    } catch (NumberFormatException _) {
      throw new TypeConversionException("'" + input + "' is not an integer of at most 9 digits.");
    }
  }
}
