package org.dbos4j.internal.management;

import module java.base;

import org.dbos4j.BulkResult;
import org.dbos4j.DBOSException;
import org.dbos4j.DatabaseException;
import org.dbos4j.internal.db.AppScope;
import org.dbos4j.internal.db.admin.CancelOperation;
import org.dbos4j.internal.db.admin.DeleteOperation;
import org.dbos4j.internal.db.admin.ForkOperation;
import org.dbos4j.internal.db.admin.PurgeOperation;
import org.dbos4j.internal.db.admin.RequeueOperation;
import org.dbos4j.internal.db.notify.NotificationBus;
import org.dbos4j.internal.db.search.WorkflowSearch;
import org.dbos4j.internal.db.task.WorkflowLookup;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.model.CancelReason;
import org.dbos4j.internal.model.request.SearchCriteria;
import org.dbos4j.internal.util.Preconditions;
import org.dbos4j.internal.util.WorkflowIds;
import org.jspecify.annotations.Nullable;

/// Cancels, resumes, retries, forks and deletes one workflow or the matches of a search.

public record WorkflowAdmin(
    Database database, NotificationBus notifications, AppScope scope, WorkflowLookup lookup) {
  /// A change that can be applied to any set of workflows.
  public sealed interface Command {}

  /// @param cascade whether attached descendants are included
  public record Cancel(boolean cascade) implements Command {}

  /// @param version null to keep each workflow's version
  public record Resume(boolean cascade, @Nullable String version) implements Command {}

  /// Like [Resume], for failed workflows.
  public record Retry(boolean cascade, @Nullable String version) implements Command {}

  /// Forks under generated IDs.
  public record Fork(int fromPosition, @Nullable String version) implements Command {}

  /// Deletes with all stored rows.
  public record Delete(boolean cascade) implements Command {}

  /// Returns whether the workflow was changed, and throws if the command was rejected.
  public boolean apply(String workflowId, Command command) {
    BulkResult result = toChange(command).apply(List.of(lookup.getRowId(workflowId)));
    if (!result.refusals().isEmpty()) {
      throw new DBOSException(result.refusals().getFirst());
    }
    return result.changed() > 0;
  }

  public BulkResult apply(SearchCriteria criteria, Command command, LongConsumer progress) {
    BulkOperation.Change change = toChange(command);
    return BulkOperation.apply(new WorkflowSearch(database, scope, criteria), change, progress);
  }

  /// Returns the ID of the fork.
  public String fork(String workflowId, Fork command, @Nullable String newId) {
    String forkId =
        newId == null ? WorkflowIds.generate() : Preconditions.checkName("newId", newId);
    createForkOperation(command).fork(lookup.getRowId(workflowId), forkId);
    return forkId;
  }

  public long purge(Duration olderThan, LongConsumer progress) {
    return new PurgeOperation(database)
        .purge(scope, Preconditions.checkNotNegative("olderThan", olderThan), progress);
  }

  private BulkOperation.Change toChange(Command command) {
    return switch (command) {
      case Cancel(boolean cascade) ->
          rowIds ->
              toResult(
                  new CancelOperation(database, notifications)
                      .cancel(rowIds, CancelReason.CANCELLED, cascade));
      case Delete(boolean cascade) ->
          rowIds -> toResult(new DeleteOperation(database, notifications).delete(rowIds, cascade));
      case Resume(boolean cascade, String version) -> createResumeService(cascade, version)::resume;
      case Retry(boolean cascade, String version) -> createResumeService(cascade, version)::retry;
      case Fork fork -> {
        ForkOperation operation = createForkOperation(fork);
        yield rowIds -> forkEach(operation, rowIds);
      }
    };
  }

  private static BulkResult forkEach(ForkOperation operation, List<Long> rowIds) {
    List<String> refusals = new ArrayList<>();
    for (long rowId : rowIds.stream().sorted().toList()) {
      try {
        operation.fork(rowId, WorkflowIds.generate());
      } catch (DatabaseException e) {
        throw e;
      } catch (DBOSException e) {
        refusals.add(String.valueOf(e.getMessage()));
      }
    }
    return new BulkResult(rowIds.size() - refusals.size(), 0, refusals);
  }

  private ResumeService createResumeService(boolean cascade, @Nullable String version) {
    return new ResumeService(new RequeueOperation(database, notifications), cascade, version);
  }

  private ForkOperation createForkOperation(Fork command) {
    return new ForkOperation(database, notifications, command.fromPosition, command.version);
  }

  private static BulkResult toResult(long changedCount) {
    return new BulkResult(changedCount, 0, List.of());
  }
}
