package org.dbos4j.internal.db.queue;

import static java.util.Objects.requireNonNullElse;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.dbos4j.internal.db.DatabaseClock;
import org.dbos4j.internal.db.ResultSets;
import org.dbos4j.internal.db.SharedSql;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.StatementBatch;
import org.dbos4j.internal.model.QueuePosition;
import org.dbos4j.internal.model.QueueState;
import org.jspecify.annotations.Nullable;

/// Reads, in one round trip, what there is to do on all queues of a process.
public final class QueuePollQuery {
  /// A queue to poll.
  ///
  /// @param start where the scan of its ready queue begins
  /// @param oldestSlot where the scan of its concurrency slots begins, or null to skip that scan
  public record Request(int queueId, QueuePosition start, @Nullable Long oldestSlot) {}

  /// @param head the first task without a key that this process can claim
  /// @param oldestSlot the lowest slot number that is held, if any
  /// @param nextWakeMicros the next future time at which a suspended task is due
  /// @param nextDelayedMicros when the first delayed task is due, which may have passed
  /// @param unassignedQueueId the queue of the same name, if it has unassigned tasks that this
  ///   process can run
  public record QueueReport(
      QueueState queue,
      @Nullable QueuePosition head,
      boolean hasKeyed,
      boolean hasResumable,
      boolean hasQuarantined,
      boolean hasDelegator,
      @Nullable Long oldestSlot,
      long nextWakeMicros,
      long nextDelayedMicros,
      @Nullable Integer unassignedQueueId) {}

  /// Every sequence number up to `sequenceNumber` was taken by a transaction older than
  /// `transactionId`.
  public record Horizon(long sequenceNumber, long transactionId) {}

  /// @param xmin every transaction older than this had ended before the poll
  public record Result(
      List<QueueReport> queues,
      boolean versionRetired,
      long xmin,
      long lastSequenceNumber,
      @Nullable Horizon horizon) {}

  private static final SqlFile SQL = SharedSql.load(QueuePollQuery.class);

  private final Database database;
  private final DatabaseClock clock;
  private final int versionId;
  private final int[] typeIds;

  public QueuePollQuery(Database database, DatabaseClock clock, int versionId, int[] typeIds) {
    this.database = database;
    this.clock = clock;
    this.versionId = versionId;
    this.typeIds = typeIds;
  }

  /// It also synchronizes the clock, and counts against `pollingConcurrency`.
  ///
  /// @param withHorizon whether to take a [Horizon], which consumes a transaction ID
  public Result poll(List<Request> requests, boolean withHorizon) {
    return database.withPollingPermit(() -> execute(requests, withHorizon));
  }

  private Result execute(List<Request> requests, boolean withHorizon) {
    List<QueueReport> queues = new ArrayList<>();
    var read =
        new Object() {
          boolean retired;
          long xmin;
          long sequenceNumber;
          @Nullable Horizon horizon;
        };
    StatementBatch batch =
        StatementBatch.of(
            clock.createSyncStatement(),
            SQL.bind("read_retired")
                .with("version", versionId)
                .onRow(row -> read.retired = row.getBoolean(1)),
            SQL.bind("poll")
                .with("version", versionId)
                .with("types", typeIds)
                .withInts("queues", requests, Request::queueId)
                .withInts("priorities", requests, request -> request.start.priority())
                .withLongs("seqs", requests, request -> request.start.sequenceNumber())
                .withLongs("slots", requests, request -> requireNonNullElse(request.oldestSlot, 0L))
                .onRow(row -> {
                  queues.add(readReport(row));
                  read.xmin = row.getLong("oldest_transaction");
                }),
            SQL.bind("read_sequence").onRow(row -> read.sequenceNumber = row.getLong(1)));
    if (withHorizon) {
      batch.add(
          SQL.bind("assign_transaction_id")
              .onRow(row -> read.horizon = new Horizon(read.sequenceNumber, row.getLong(1))));
    }
    database.execute(batch.withoutDurability());
    return new Result(queues, read.retired, read.xmin, read.sequenceNumber, read.horizon);
  }

  private static QueueReport readReport(ResultSet row) throws SQLException {
    Long headSequenceNumber = row.getObject("seq", Long.class);
    return new QueueReport(
        ResultSets.getQueueState(row),
        headSequenceNumber == null
            ? null
            : new QueuePosition(row.getInt("priority"), headSequenceNumber),
        row.getBoolean("has_keyed"),
        row.getBoolean("has_resumable"),
        row.getBoolean("has_quarantined"),
        row.getBoolean("has_delegator"),
        row.getObject("oldest_slot", Long.class),
        ResultSets.getMicros(row, "next_wake"),
        ResultSets.getMicros(row, "next_delayed"),
        row.getObject("unassigned_queue", Integer.class));
  }
}
