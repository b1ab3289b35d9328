package org.dbos4j.internal.db.write;

import module java.base;

import java.sql.Connection;
import java.sql.SQLException;
import org.dbos4j.internal.db.notify.NotificationBus;
import org.dbos4j.internal.db.queue.ClaimRequest;
import org.dbos4j.internal.db.queue.ClaimTasks;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.Session;
import org.dbos4j.internal.jdbc.batch.GroupCommitter;
import org.dbos4j.internal.jdbc.batch.PendingWrite;
import org.dbos4j.internal.jdbc.error.SqlErrorCategory;
import org.dbos4j.internal.model.Checkpoint;
import org.dbos4j.internal.model.ClaimState;
import org.dbos4j.internal.model.FencingToken;
import org.dbos4j.internal.model.HistoryGuard;
import org.dbos4j.internal.model.request.Message;
import org.jspecify.annotations.Nullable;

/// Chooses the pipeline for each write. Each of the four has its own connection while it commits,
/// so a flood in one does not delay the others.
public final class WriteRouter {
  /// Lets an insert on an idle pipeline share its round trip with a claim.
  public interface ClaimPiggyback {
    void offer(Consumer<ClaimRequest> pipeline);
  }

  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(5);

  private final Database database;
  private final String app;
  private final NotificationBus notifications;

  /// New workflows and external messages.
  private final GroupCommitter enqueuePipeline;

  /// Unordered bulk inserts and claims, while another pipeline is saturated.
  private final GroupCommitter bulkPipeline;

  /// Claims, and the writes that release claims, so that the two can share a round trip.
  private final GroupCommitter claimPipeline;

  /// The writes of running workflows.
  private final GroupCommitter checkpointPipeline;

  public WriteRouter(Database database, String app, NotificationBus notifications) {
    this.database = database;
    this.app = app;
    this.notifications = notifications;
    enqueuePipeline = startPipeline("enqueue");
    bulkPipeline = startPipeline("bulk");
    claimPipeline = startPipeline("claim");
    checkpointPipeline = startPipeline("checkpoint");
  }

  private GroupCommitter startPipeline(String name) {
    GroupCommitter pipeline =
        new GroupCommitter(
            name, database, writes -> WriteBatch.compose(writes, app, notifications));
    pipeline.start();
    return pipeline;
  }

  /// Commits a write of a running workflow, and waits for it without reacting to interrupts.
  public ClaimState commitCheckpoint(Checkpoint checkpoint) {
    return commit(checkpointPipeline, new AppendHistory(checkpoint)).getClaimState();
  }

  public SendMessage.Result commitWorkflowMessage(
      Message message, FencingToken sender, HistoryGuard guard) {
    return commit(checkpointPipeline, new SendMessage(message, sender, guard)).getResult();
  }

  public void commitChildren(InsertWorkflows insert) {
    commit(insert.claimsTask() ? selectPipelineForDirectStart() : enqueuePipeline, insert);
  }

  private static <W extends PendingWrite> W commit(GroupCommitter pipeline, W write) {
    pipeline.flush(write, GroupCommitter.BeforeFlush.NONE);
    write.awaitUninterruptibly();
    return write;
  }

  /// Commits a message that no workflow sends, or adds it to `transaction`.
  public SendMessage.Result commitExternalMessage(
      Message message, @Nullable Connection transaction) {
    SendMessage send = new SendMessage(message, null, HistoryGuard.NONE);
    if (transaction != null) {
      runInTransaction(transaction, send);
    } else {
      enqueuePipeline.awaitCapacity();
      enqueuePipeline.flush(send, GroupCommitter.BeforeFlush.NONE);
      send.awaitInterruptibly();
    }
    return send.getResult();
  }

  /// Commits the insert of a workflow that has no queue and that this process claims.
  public void commitDirectStart(InsertWorkflows insert) {
    selectPipelineForDirectStart().flush(insert, GroupCommitter.BeforeFlush.NONE);
    insert.awaitInterruptibly();
  }

  public void commitEnqueue(InsertWorkflows insert, ClaimPiggyback piggyback) {
    enqueuePipeline.flush(insert, offerClaim(enqueuePipeline, piggyback));
    insert.awaitInterruptibly();
  }

  /// Queues an insert and returns at once.
  public void submitEnqueue(InsertWorkflows insert, boolean bulk, ClaimPiggyback piggyback) {
    GroupCommitter pipeline = bulk ? bulkPipeline : enqueuePipeline;
    pipeline.submit(insert, offerClaim(pipeline, piggyback));
  }

  private static GroupCommitter.BeforeFlush offerClaim(
      GroupCommitter pipeline, ClaimPiggyback piggyback) {
    return leader -> {
      if (leader) {
        piggyback.offer(claim -> submit(pipeline, new ClaimTasks(claim)));
      }
    };
  }

  public void awaitEnqueueCapacity(boolean bulk) {
    (bulk ? bulkPipeline : enqueuePipeline).awaitCapacity();
  }

  public boolean isEnqueueIdle() {
    return enqueuePipeline.isIdle();
  }

  /// Whether an insert would be committed sooner as a bulk write.
  public boolean isEnqueueOverflowing() {
    return enqueuePipeline.isSaturated() && !bulkPipeline.isSaturated();
  }

  /// @param bulk whether a long backlog is being drained. It is then claimed on one connection
  ///   while its outcomes are stored on another.
  public void submitClaim(ClaimRequest claim, boolean bulk) {
    submit(bulk ? bulkPipeline : claimPipeline, new ClaimTasks(claim));
  }

  /// @param beforeFlush releases the worker permit, so that the next claim shares the round trip
  public void flushCompletion(CompleteWorkflow write, boolean hasQueue, Runnable beforeFlush) {
    (hasQueue ? claimPipeline : selectPipelineForDirectStart())
        .flush(write, _ -> beforeFlush.run());
  }

  public void flushSuspension(SuspendWorkflow write, Runnable beforeFlush) {
    claimPipeline.flush(write, _ -> beforeFlush.run());
  }

  public void submitSuspension(SuspendWorkflow write) {
    submit(claimPipeline, write);
  }

  private static void submit(GroupCommitter pipeline, PendingWrite write) {
    pipeline.submit(write, GroupCommitter.BeforeFlush.NONE);
  }

  /// For the starts and outcomes of workflows without a queue. Until the checkpoints' batches grow
  /// large, sharing their commits saves more than a second connection.
  private GroupCommitter selectPipelineForDirectStart() {
    return checkpointPipeline.isLightlyLoaded() ? checkpointPipeline : claimPipeline;
  }

  /// Runs an insert or a send in the caller's transaction, whose commit sends the notifications.
  public void runInTransaction(Connection transaction, PendingWrite write) {
    try {
      runInTransaction(database.openSession(transaction), write);
    } catch (SQLException e) {
      throw SqlErrorCategory.ofUserTransaction(e).wrap(e);
    }
  }

  public void runInTransaction(Session session, PendingWrite write) throws SQLException {
    WriteBatch.runInTransaction(session, write, app, notifications);
  }

  /// Commits the queued writes, and rejects later ones.
  public void close() {
    long deadlineNanos = System.nanoTime() + (database.isAvailable() ? CLOSE_TIMEOUT.toNanos() : 0);
    for (GroupCommitter pipeline :
        List.of(checkpointPipeline, claimPipeline, enqueuePipeline, bulkPipeline)) {
      pipeline.close(Duration.ofNanos(deadlineNanos - System.nanoTime()));
    }
  }
}
