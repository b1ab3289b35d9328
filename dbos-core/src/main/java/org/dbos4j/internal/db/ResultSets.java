package org.dbos4j.internal.db;

import module java.base;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.dbos4j.StoredValue;
import org.dbos4j.internal.codec.Codec;
import org.dbos4j.internal.model.CallStatus;
import org.dbos4j.internal.model.CancelReason;
import org.dbos4j.internal.model.ClaimState;
import org.dbos4j.internal.model.HistoryEntry;
import org.dbos4j.internal.model.QueueState;
import org.dbos4j.internal.util.Micros;
import org.jspecify.annotations.Nullable;

/// Reads columns that several queries share.
public final class ResultSets {
  private static final int MAX_REASON_CHARS = 2000;

  private ResultSets() {}

  /// Reads the fragment `queue_state`.
  public static QueueState getQueueState(ResultSet row) throws SQLException {
    return new QueueState(
        row.getInt("id"),
        row.getInt("revision"),
        row.getBoolean("paused"),
        StoredQueueLimits.decode(row.getString("limits")),
        row.getBoolean("overridden"));
  }

  /// Reads the fragment `stored_value`.
  public static @Nullable StoredValue getStoredValue(ResultSet row, String label)
      throws SQLException {
    String text = row.getString(label);
    return text == null ? null : new StoredValue(text, row.getLong(label + "_bytes"));
  }

  /// Describes a stored exception as `type: message`.
  public static @Nullable String getReason(ResultSet row, String label) throws SQLException {
    String stored = row.getString(label);
    if (stored == null) {
      return null;
    }
    String reason = Codec.describeError(stored);
    return reason.codePointCount(0, reason.length()) <= MAX_REASON_CHARS
        ? reason
        : reason.substring(0, reason.offsetByCodePoints(0, MAX_REASON_CHARS)) + "…";
  }

  /// Reads null as [Micros#NEVER].
  public static long getMicros(ResultSet row, String label) throws SQLException {
    long micros = row.getLong(label);
    return micros == 0 ? Micros.NEVER : micros;
  }

  public static @Nullable Instant getInstant(ResultSet row, String label) throws SQLException {
    long micros = getMicros(row, label);
    return micros == Micros.NEVER ? null : Micros.toInstant(micros);
  }

  /// Reads the name of an application or a queue, for which the tables store none as an empty
  /// string.
  public static @Nullable String getName(ResultSet row, String label) throws SQLException {
    String name = row.getString(label);
    return name.isEmpty() ? null : name;
  }

  public static List<String> getTexts(ResultSet row, String label) throws SQLException {
    return List.of((String[]) row.getArray(label).getArray());
  }

  public static int[] getInts(ResultSet row, String label) throws SQLException {
    return Stream.of((Integer[]) row.getArray(label).getArray()).mapToInt(id -> id).toArray();
  }

  /// Reads the fragment `history_columns`.
  public static HistoryEntry getHistoryEntry(ResultSet row) throws SQLException {
    return new HistoryEntry(
        row.getInt("position"),
        row.getInt("attempt"),
        row.getString("kind"),
        row.getString("name"),
        CallStatus.valueOf(row.getString("mark")),
        row.getString("value"),
        row.getLong("started_at"),
        row.getLong("finished_at"),
        getMicros(row, "wake_at"));
  }

  /// Reads `task.stop` as a fenced statement returns it: null if the token is outdated, and empty
  /// if there is no cancellation.
  public static ClaimState getClaimState(ResultSet row) throws SQLException {
    String reason = row.getString("stop");
    if (reason == null) {
      return ClaimState.LOST;
    }
    return reason.isEmpty()
        ? ClaimState.HELD
        : new ClaimState.Cancelled(CancelReason.valueOf(reason));
  }
}
