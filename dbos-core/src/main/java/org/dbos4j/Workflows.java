package org.dbos4j;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import module java.base;

import org.dbos4j.internal.db.search.HistoryQuery;
import org.dbos4j.internal.engine.ClientRuntime;
import org.dbos4j.internal.management.WorkflowAdmin;
import org.dbos4j.internal.management.WorkflowAdmin.Cancel;
import org.dbos4j.internal.management.WorkflowAdmin.Command;
import org.dbos4j.internal.management.WorkflowAdmin.Delete;
import org.dbos4j.internal.management.WorkflowAdmin.Fork;
import org.dbos4j.internal.management.WorkflowAdmin.Resume;
import org.dbos4j.internal.management.WorkflowAdmin.Retry;
import org.dbos4j.internal.management.WorkflowInspector;
import org.dbos4j.internal.util.Preconditions;
import org.jspecify.annotations.Nullable;

/// Inspects and manages stored workflows. An application, or a client with an `appName`, sees its
/// own and the unassigned ones; any other client sees all. Values are returned as stored text and
/// never decoded.
///
/// A method that takes an ID throws [WorkflowNotFoundException] if there is no such workflow. One
/// that changes the matches of a filter works in batches, each of which commits separately. Inside
/// a workflow, call these methods from a step.
public final class Workflows {
  private static final int PAGE_SIZE = 100;
  private static final int LISTED_CHARS = 1000;

  private final DBOSAccess owner;
  private final @Nullable Integer valueLimit;

  Workflows(DBOSAccess owner, @Nullable Integer valueLimit) {
    this.owner = owner;
    this.valueLimit = valueLimit;
  }

  /// A view that truncates every value to this many characters. Otherwise [#get] returns complete
  /// values, and the listings truncate them to 1,000.
  public Workflows valueLimit(int characters) {
    return new Workflows(owner, Preconditions.checkAtLeastOne("characters", characters));
  }

  public WorkflowInfo get(String id) {
    return getInspector().getInfo(id, requireNonNullElse(valueLimit, Integer.MAX_VALUE));
  }

  /// The first 100, newest first, or by ID if the filter has a prefix.
  public Listing<WorkflowInfo> list(WorkflowFilter filter) {
    return list(filter, PAGE_SIZE, null);
  }

  /// @param limit at most 10,000
  /// @param after [Listing#next] of the previous page, or null for the first
  public Listing<WorkflowInfo> list(WorkflowFilter filter, int limit, @Nullable String after) {
    return getInspector()
        .list(filter.criteria, limit, after, requireNonNullElse(valueLimit, LISTED_CHARS));
  }

  /// Takes time in proportion to the count.
  public long count(WorkflowFilter filter) {
    return count(filter, Long.MAX_VALUE);
  }

  /// Stops counting at `atMost`.
  public long count(WorkflowFilter filter, long atMost) {
    return getInspector().count(filter.criteria, atMost);
  }

  /// The first 100 rows of the history, by position, with those of compensations last.
  public Listing<StepInfo> steps(String id) {
    return steps(id, PAGE_SIZE, null);
  }

  public Listing<StepInfo> steps(String id, int limit, @Nullable String after) {
    return queryHistory(id).listSteps(limit, after);
  }

  /// The first 100 messages that were sent to a workflow, oldest first.
  public Listing<MessageInfo> messages(String id) {
    return messages(id, PAGE_SIZE, null);
  }

  public Listing<MessageInfo> messages(String id, int limit, @Nullable String after) {
    return queryHistory(id).listMessages(limit, after);
  }

  /// The latest value of each of a workflow's events, for the first 1,000 keys in order.
  public Map<String, StoredValue> events(String id) {
    return queryHistory(id).readEvents();
  }

  /// Describes in one sentence what a workflow is doing, or why it is not running. The wording may
  /// change; programs should use [#blockReasons].
  public String explain(String id) {
    return getRuntime().createExplainer(id).explain();
  }

  /// The reasons why a workflow cannot run now. The list is empty if nothing blocks it.
  public List<BlockReason> blockReasons(String id) {
    return getRuntime().createExplainer(id).findBlockReasons();
  }

  /// How many workflows ended in each of the latest buckets of time, oldest first. The last bucket
  /// is still filling. The cost is bounded, since a very large table is sampled.
  ///
  /// @param buckets at most 10,000
  public List<Activity> activity(Duration bucket, int buckets) {
    return getInspector().countActivity(bucket, buckets);
  }

  /// Returns false if the workflow had already ended, been cancelled or timed out.
  public boolean cancel(String id) {
    return cancel(id, ChangeOptions.defaults());
  }

  public boolean cancel(String id, ChangeOptions options) {
    return getAdmin().apply(id, new Cancel(options.includesChildren(true)));
  }

  public BulkResult cancel(WorkflowFilter filter, ChangeOptions options) {
    return apply(filter, new Cancel(options.includesChildren(true)), options);
  }

  /// Enqueues a halted, cancelled or timed-out workflow again, to continue from its last checkpoint
  /// with a new timeout. If it is still being cancelled, this waits up to 30 seconds for it to end.
  ///
  /// @return false if it is already in progress
  /// @throws DBOSException if it succeeded or failed, or if compensations have run
  public boolean resume(String id) {
    return resume(id, ChangeOptions.defaults());
  }

  public boolean resume(String id, ChangeOptions options) {
    return getAdmin().apply(id, new Resume(options.includesChildren(true), options.version));
  }

  public BulkResult resume(WorkflowFilter filter, ChangeOptions options) {
    return apply(filter, new Resume(options.includesChildren(true), options.version), options);
  }

  /// Enqueues a failed workflow again, to continue from the call that failed. If that was a wait
  /// for a child, the child is retried or resumed too.
  ///
  /// @return false if it is already in progress
  /// @throws DBOSException if it did not fail, or if it had an effect after the failed call
  public boolean retry(String id) {
    return retry(id, ChangeOptions.defaults());
  }

  public boolean retry(String id, ChangeOptions options) {
    return getAdmin().apply(id, new Retry(options.includesChildren(true), options.version));
  }

  public BulkResult retry(WorkflowFilter filter, ChangeOptions options) {
    return apply(filter, new Retry(options.includesChildren(true), options.version), options);
  }

  /// Enqueues a copy that has the history before a position, and runs the calls from there again.
  ///
  /// @return the copy's ID
  /// @throws DBOSException if the history is shorter, or if the copy would rely on a compensated
  ///   step
  public String fork(String id, int fromPosition) {
    return fork(id, fromPosition, null, ChangeOptions.defaults());
  }

  /// @param newId null for a generated one; an ID that is taken is rejected
  public String fork(String id, int fromPosition, @Nullable String newId, ChangeOptions options) {
    return getAdmin().fork(id, new Fork(fromPosition, options.version), newId);
  }

  public BulkResult fork(WorkflowFilter filter, int fromPosition, ChangeOptions options) {
    return apply(filter, new Fork(fromPosition, options.version), options);
  }

  /// Deletes a workflow with all its stored data, and frees its ID. An unfinished one is aborted,
  /// and its compensations do not run.
  public void delete(String id) {
    delete(id, ChangeOptions.defaults());
  }

  public void delete(String id, ChangeOptions options) {
    getAdmin().apply(id, new Delete(options.includesChildren(false)));
  }

  public BulkResult delete(WorkflowFilter filter, ChangeOptions options) {
    return apply(filter, new Delete(options.includesChildren(false)), options);
  }

  /// Deletes the workflows that finished longer ago than this, except those that a parent may still
  /// need. Returns how many.
  public long purge(Duration olderThan) {
    return purge(olderThan, _ -> {});
  }

  /// @param progress is called after each batch with the number deleted so far
  public long purge(Duration olderThan, LongConsumer progress) {
    return getAdmin().purge(olderThan, progress);
  }

  /// The request, history, events and messages of a workflow, as one JSON text in ASCII.
  public String export(String id) {
    return getRuntime().createExporter().export(id);
  }

  /// Stores what [#export] gave as unfinished work of this instance's version, on no queue. It
  /// replays its history, and then really runs whatever calls the history lacks.
  ///
  /// @param newId null to keep the exported ID; an ID that is taken is rejected
  /// @return the ID
  public String importForReplay(String json, @Nullable String newId) {
    return importForReplay(json.getBytes(UTF_8), newId);
  }

  /// As [#importForReplay(String, String)], for the bytes of a saved export. They may be UTF-8,
  /// UTF-16 or UTF-32, with or without a byte order mark.
  public String importForReplay(byte[] json, @Nullable String newId) {
    return getRuntime().createExporter().importWorkflow(json, newId, owner.getOwnVersion());
  }

  private BulkResult apply(WorkflowFilter filter, Command command, ChangeOptions options) {
    return getAdmin().apply(filter.criteria, command, options.progress);
  }

  private HistoryQuery queryHistory(String id) {
    return getInspector().queryHistory(id, requireNonNullElse(valueLimit, LISTED_CHARS));
  }

  private WorkflowInspector getInspector() {
    return getRuntime().createInspector();
  }

  private WorkflowAdmin getAdmin() {
    return getRuntime().createAdmin();
  }

  private ClientRuntime getRuntime() {
    return owner.getRuntimeOutsideWorkflow("Inspecting or changing stored workflows");
  }
}
