package org.dbos4j.internal.db.write;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.dbos4j.internal.db.notify.Notification;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.dbos4j.internal.jdbc.batch.PendingWrite;
import org.dbos4j.internal.model.FencingToken;
import org.dbos4j.internal.model.HistoryGuard;
import org.dbos4j.internal.model.request.Message;
import org.dbos4j.internal.model.request.NewWorkflow;
import org.jspecify.annotations.Nullable;

/// The write that stores a message, and wakes its receiver if that is suspended on the topic.
public final class SendMessage extends PendingWrite {
  /// What happened to the message.
  public enum Result {
    DELIVERED,
    NO_SUCH_WORKFLOW,
    RECEIVER_ENDED,
    SENDER_FENCED
  }

  /// The number of reply rows that are certain to fit a socket buffer.
  private static final int MAX_BUFFERED_REPLY_ROWS = 1000;

  private static final SqlTemplate DELIVER =
      SqlFile.load(SendMessage.class).getStatement("deliver");

  final Message message;
  private final @Nullable FencingToken sender;
  private final HistoryGuard guard;
  private @Nullable Integer requiredTypeId;
  private Result result = Result.SENDER_FENCED;

  /// @param sender the claim of the sending workflow, if there is one
  SendMessage(Message message, @Nullable FencingToken sender, HistoryGuard guard) {
    this.guard = guard;
    this.message = message;
    this.sender = sender;
  }

  /// The message of a start. If a workflow of another name or an unrelated workflow has the ID,
  /// that workflow must not receive the message.
  static SendMessage forStart(NewWorkflow workflow, InsertWorkflows.@Nullable Parent parent) {
    SendMessage send =
        new SendMessage(
            requireNonNull(workflow.message()),
            parent == null ? null : parent.token(),
            HistoryGuard.NONE);
    send.requiredTypeId = workflow.typeId();
    return send;
  }

  Result getResult() {
    return result;
  }

  @Override
  protected int getRowWeight() {
    return 4;
  }

  @Override
  protected long getCharCount() {
    return message.value().length();
  }

  @Override
  protected boolean retriesNonTransientErrors() {
    return sender != null || isInDoubt();
  }

  static void addTo(WriteBatch batch, List<SendMessage> sends) {
    for (SendMessage send : sends) {
      batch.addGuard(send.guard);
      batch.locks.addShared(send.message.workflowId());
    }
    BoundStatement deliver =
        DELIVER
            .with("count", sends.size())
            .with("app", batch.app)
            .with("inCallersTransaction", batch.inCallersTransaction)
            .withTexts("workflowIds", sends, send -> send.message.workflowId())
            .withTexts("topics", sends, send -> send.message.topic())
            .withTexts("values", sends, send -> send.message.value())
            .withTexts("keys", sends, send -> send.message.idempotencyKey())
            .withSparseLongs("types", sends, send -> requireNonNullElse(send.requiredTypeId, 0))
            .withSparseLongs(
                "senders", sends, send -> send.sender == null ? 0 : send.sender.rowId())
            .withSparseLongs("claims", sends, send -> send.sender == null ? 0 : send.sender.claim())
            .onRow(row -> sends.get(row.getInt("n")).readResult(row, batch));
    boolean mayBlock = sends.size() > MAX_BUFFERED_REPLY_ROWS && !batch.longReplies.isEmpty();
    batch.statements.add(mayBlock ? deliver.endRoundTrip() : deliver);
  }

  private void readResult(ResultSet row, WriteBatch batch) throws SQLException {
    Long receiverRowId = row.getObject("receiver", Long.class);
    Integer wokenQueueId = row.getObject("woken_queue", Integer.class);
    Result existingResult = row.getBoolean("delivered") ? Result.DELIVERED : Result.RECEIVER_ENDED;
    result = receiverRowId == null ? Result.NO_SUCH_WORKFLOW : existingResult;
    if (receiverRowId != null) {
      batch.notifyAfterCommit(Notification.WORKFLOW_CHANGED, receiverRowId);
    }
    if (wokenQueueId != null) {
      batch.notifyAfterCommit(Notification.TASK_RESUMABLE, wokenQueueId);
    }
  }
}
