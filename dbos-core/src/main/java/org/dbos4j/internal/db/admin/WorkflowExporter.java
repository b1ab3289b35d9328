package org.dbos4j.internal.db.admin;

import static java.util.Objects.requireNonNullElse;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.dbos4j.StoredValue;
import org.dbos4j.WorkflowInfo;
import org.dbos4j.internal.db.NameIdCache;
import org.dbos4j.internal.db.ResultSets;
import org.dbos4j.internal.db.SharedSql;
import org.dbos4j.internal.db.notify.NotificationBus;
import org.dbos4j.internal.db.search.WorkflowInfoQuery;
import org.dbos4j.internal.db.task.WorkflowLookup;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.Session;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.model.CallKind;
import org.dbos4j.internal.model.CallStatus;
import org.dbos4j.internal.model.CancelReason;
import org.dbos4j.internal.model.StoredChild;
import org.dbos4j.internal.util.Preconditions;
import org.jspecify.annotations.Nullable;

/// Exports a workflow as JSON, and imports such JSON as a workflow that replays it.
public record WorkflowExporter(
    Database database, NotificationBus notifications, NameIdCache names, WorkflowLookup lookup) {
  private static final SqlFile SQL = SharedSql.load(WorkflowExporter.class);

  public String export(String workflowId) {
    long rowId = lookup.getRowId(workflowId);
    return ExportJson.write(database.runTransaction(session -> read(session, rowId, workflowId)));
  }

  private static WorkflowExport read(Session session, long rowId, String workflowId)
      throws SQLException {
    session.run(bind("lock_workflow", rowId), bind("lock_task", rowId));
    WorkflowInfo info =
        WorkflowInfoQuery.find(session, rowId)
            .orElseThrow(() -> WorkflowLookup.createNotFoundError(workflowId));
    StoredValue outcome = info.error() != null ? info.error() : info.result();
    return new WorkflowExport(
        WorkflowExport.FORMAT,
        info.id(),
        info.app(),
        info.queue(),
        info.version(),
        info.status(),
        info.stopping(),
        outcome == null ? null : outcome.text(),
        WorkflowExport.Request.of(info),
        session.list(
            bind("read_history", rowId),
            row -> WorkflowExport.Entry.of(ResultSets.getHistoryEntry(row))),
        session.list(
            bind("read_outputs", rowId),
            row ->
                new WorkflowExport.Output(
                    row.getString("subject"),
                    row.getLong("number"),
                    row.getInt("position"),
                    row.getString("value"))),
        session.list(
            bind("read_messages", rowId),
            row ->
                new WorkflowExport.UnreadMessage(row.getString("topic"), row.getString("value"))));
  }

  /// Returns the workflow ID. A cancelled workflow is imported as cancelled, so that it does not
  /// run past its history.
  public String importWorkflow(byte[] json, @Nullable String newId, @Nullable String version) {
    WorkflowExport export = ExportJson.read(json);
    String workflowId =
        Preconditions.checkName("workflowId", requireNonNullElse(newId, export.id()));
    names.loadTypes(List.of(Preconditions.checkName("workflowName", export.request().name())));
    CancelReason cancelReason =
        switch (requireNonNullElse(export.stopping(), export.status())) {
          case CANCELLED -> CancelReason.CANCELLED;
          case TIMED_OUT -> CancelReason.TIMED_OUT;
          default -> null;
        };
    var placement =
        new WorkflowCopyWriter.Placement(
            names.getQueueId(NameIdCache.INTERNAL_QUEUE),
            version == null ? null : names.getVersionId(version),
            /* mayCompensate= */ true,
            null,
            cancelReason);
    WorkflowCopyWriter writer = new WorkflowCopyWriter(workflowId);
    database.runTransaction(session -> {
      Optional<Long> rowId = writer.insert(session, export.request(), placement);
      if (rowId.isPresent()) {
        session.run(bindRestore(export, rowId.get()));
      }
      return rowId;
    });
    notifications.publishPoll();
    return workflowId;
  }

  private static BoundStatement bindRestore(WorkflowExport export, long rowId) {
    var history = export.history();
    var outputs = export.outputs();
    return bind("restore", rowId)
        .withInts("positions", history, entry -> entry.position())
        .withInts("attempts", history, entry -> entry.attempt())
        .withTexts("kinds", history, entry -> entry.kind())
        .withTexts("names", history, entry -> entry.name())
        .withTexts("statuses", history, entry -> entry.mark().name())
        .withTexts("values", history, WorkflowExporter::getPortableValue)
        .withLongs("starts", history, entry -> entry.startedAt())
        .withLongs("ends", history, entry -> entry.finishedAt())
        .withLongs("wakes", history, entry -> entry.wakeAt())
        .withTexts("subjects", outputs, output -> output.subject())
        .withLongs("numbers", outputs, output -> output.number())
        .withInts("outputPositions", outputs, output -> output.position())
        .withTexts("items", outputs, output -> output.value())
        .withTexts("topics", export.messages(), message -> message.topic())
        .withTexts("payloads", export.messages(), message -> message.value());
  }

  private static @Nullable String getPortableValue(WorkflowExport.Entry entry) {
    String value = entry.value();
    return value != null
            && CallKind.START.getStoredName().equals(entry.kind())
            && entry.mark() == CallStatus.SUCCESS
        ? StoredChild.removeRowIds(value)
        : value;
  }

  private static BoundStatement bind(String statement, long rowId) {
    return SQL.bind(statement).with("id", rowId);
  }
}
