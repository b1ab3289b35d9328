package org.dbos4j.internal.db.queue;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import module java.base;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.dbos4j.QueueLimits;
import org.dbos4j.RateLimit;
import org.dbos4j.internal.db.ResultSets;
import org.dbos4j.internal.db.SharedSql;
import org.dbos4j.internal.db.notify.Notification;
import org.dbos4j.internal.db.task.LeaseRepository;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.dbos4j.internal.jdbc.StatementBatch;
import org.dbos4j.internal.jdbc.batch.GroupCommitter;
import org.dbos4j.internal.jdbc.batch.PendingWrite;
import org.dbos4j.internal.model.CancelReason;
import org.dbos4j.internal.model.ClaimedTask;
import org.dbos4j.internal.model.FencingToken;
import org.dbos4j.internal.model.QueuePosition;
import org.dbos4j.internal.model.QueueState;
import org.dbos4j.internal.util.Micros;
import org.jspecify.annotations.Nullable;

/// The write that claims tasks from one queue. `ClaimTasks.sql` has its statements.
public final class ClaimTasks extends PendingWrite {
  private static final Comparator<ClaimedTask> QUEUE_ORDER =
      Comparator.comparingInt((ClaimedTask task) -> task.position().priority())
          .thenComparingLong(task -> task.position().sequenceNumber());
  private static final SqlFile SQL = SharedSql.load(ClaimTasks.class);
  private static final SqlTemplate LOCK_EXCLUSIVE = SQL.getStatement("lock_queue", "exclusive");
  private static final SqlTemplate LOCK_SHARED = SQL.getStatement("lock_queue");
  private static final Map<Variant, SqlTemplate> CLAIMS = new ConcurrentHashMap<>();

  /// Selects the form of the claim statement, which omits the limits that the queue does not have.
  record Variant(
      ClaimSource source,
      boolean byKey,
      boolean concurrency,
      boolean rate,
      boolean keyConcurrency,
      boolean keyRate) {
    SqlTemplate render() {
      Map<String, Boolean> flags =
          Map.ofEntries(
              Map.entry(source.name().toLowerCase(Locale.ROOT), true),
              Map.entry("starts_workflows", source.startsWorkflows()),
              Map.entry("by_key", source == ClaimSource.ENQUEUED && byKey),
              Map.entry("concurrency", source == ClaimSource.ENQUEUED && concurrency),
              Map.entry(
                  "new_slots", source == ClaimSource.ENQUEUED && (concurrency || keyConcurrency)),
              Map.entry("rate", source.startsWorkflows() && rate),
              Map.entry("any_rate", source.startsWorkflows() && (rate || keyRate)),
              Map.entry("key_concurrency", keyConcurrency),
              Map.entry("key_rate", keyRate));
      return SQL.getStatement("claim", SqlFile.getEnabled(flags));
    }
  }

  private final ClaimRequest request;
  private final List<ClaimedTask> tasks = new ArrayList<>();
  private final List<Long> earlierClaims = new ArrayList<>();
  private ClaimRequest.@Nullable Plan plan;
  private long claim;
  private @Nullable QueueState changedQueue;
  private boolean hasKeys;
  private @Nullable String lastKey;

  public ClaimTasks(ClaimRequest request) {
    this.request = request;
    onCompletion(failure -> {
      tasks.sort(QUEUE_ORDER);
      request.onCompletion(
          plan,
          failure == null ? new ClaimRequest.Result(tasks, changedQueue, hasKeys, lastKey) : null);
    });
  }

  public int getQueueId() {
    return request.getQueueId();
  }

  /// Limits a batch to five claims, because each combination of statements is prepared separately.
  @Override
  protected int getRowWeight() {
    return GroupCommitter.MAX_ROWS / 5;
  }

  /// Returns false if there is nothing to claim. A retry keeps the first plan.
  public boolean prepare() {
    if (plan == null) {
      plan = request.createPlan();
    }
    return plan != null;
  }

  /// Whether this claim has already looked for the tasks that a notification announces.
  public boolean covers(Notification notification, long id) {
    return plan != null
        && id == getQueueId()
        && ((notification == Notification.TASK_ENQUEUED && plan.source() == ClaimSource.ENQUEUED)
            || (notification == Notification.TASK_RESUMABLE
                && plan.source() == ClaimSource.RESUMABLE));
  }

  public void addLocks(StatementBatch batch) {
    ClaimRequest.Plan plan = requireNonNull(this.plan);
    claim = plan.lease().nextClaim();
    tasks.clear();
    boolean exclusive = plan.source().startsWorkflows() && plan.queue().hasSharedLimit();
    batch.add(
        bind(exclusive ? LOCK_EXCLUSIVE : LOCK_SHARED, plan)
            .onRow(row -> {
              changedQueue =
                  row.getInt("revision") == plan.queue().revision()
                      ? null
                      : ResultSets.getQueueState(row);
              hasKeys = row.getBoolean("has_keys");
            }));
    if (isInDoubt()) {
      LeaseRepository.addReleaseOfInDoubtClaims(
          batch, plan.lease(), List.copyOf(earlierClaims), claim);
    }
    earlierClaims.add(claim);
  }

  public void addClaim(StatementBatch batch) {
    ClaimRequest.Plan plan = requireNonNull(this.plan);
    QueueLimits limits = plan.queue().limits();
    Variant variant =
        new Variant(
            plan.source(),
            plan.afterKey() != null,
            limits.concurrency() != null,
            limits.rate() != null,
            limits.keyConcurrency() != null,
            limits.keyRate() != null);
    BoundStatement statement =
        bind(CLAIMS.computeIfAbsent(variant, Variant::render), plan)
            .with("revision", plan.queue().revision())
            .with("maxTasks", plan.maxTasks())
            .with("claim", claim)
            .with("priority", plan.start().priority())
            .with("seq", plan.start().sequenceNumber())
            .with("oldestSlot", plan.oldestSlot())
            .with("afterKey", plan.afterKey())
            .with("concurrency", requireNonNullElse(limits.concurrency(), 0))
            .with("keyConcurrency", requireNonNullElse(limits.keyConcurrency(), 0));
    bindRate(statement, "rate", limits.rate());
    bindRate(statement, "keyRate", limits.keyRate());
    batch.add(
        statement.onRow(row -> {
          tasks.add(readTask(row));
          lastKey = row.getString("last_key");
        }));
  }

  private BoundStatement bind(SqlTemplate template, ClaimRequest.Plan plan) {
    return template
        .with("queue", getQueueId())
        .with("lease", plan.lease().getId())
        .with("version", plan.lease().getVersionId())
        .with("types", plan.typeIds());
  }

  private static void bindRate(BoundStatement statement, String name, @Nullable RateLimit rate) {
    statement
        .with(name, rate == null ? 0 : rate.count())
        .with(name + "Period", rate == null ? 0 : Micros.of(rate.period()));
  }

  private ClaimedTask readTask(ResultSet row) throws SQLException {
    return new ClaimedTask(
        new FencingToken(row.getLong("id"), claim),
        row.getString("workflow_id"),
        getQueueId(),
        row.getInt("type_id"),
        new QueuePosition(row.getInt("priority"), row.getLong("seq")),
        row.getLong("created_at"),
        row.getString("arguments"),
        row.getInt("argument_bytes"),
        row.getInt("generation"),
        row.getString("trace"),
        ResultSets.getMicros(row, "deadline"),
        CancelReason.parse(row.getString("stop")),
        row.getBoolean("has_history"),
        row.getInt("crashes"),
        row.getBoolean("holds_slot"),
        row.getBoolean("borrows"),
        row.getLong("borrower") != 0);
  }
}
