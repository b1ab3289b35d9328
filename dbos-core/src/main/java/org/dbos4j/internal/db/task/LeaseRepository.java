package org.dbos4j.internal.db.task;

import module java.base;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.dbos4j.internal.db.SharedSql;
import org.dbos4j.internal.db.notify.NotificationBus;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.dbos4j.internal.jdbc.StatementBatch;
import org.dbos4j.internal.model.FencingToken;
import org.dbos4j.internal.model.Lease;
import org.jspecify.annotations.Nullable;

/// Creates, renews and revokes leases. Deleting a lease releases the tasks that it owned.
public record LeaseRepository(Database database, NotificationBus notifications) {
  /// What a process records about itself.
  @SuppressWarnings("ArrayRecordComponent") // They are passed to the driver unchanged.
  public record Holder(
      String app,
      String executorId,
      String process,
      int[] queueIds,
      int[] typeIds,
      Duration duration) {}

  /// A lease that may be revoked.
  ///
  /// @param renewedAt its last renewal; a later one prevents the revocation
  public record ExpiredLease(long id, int versionId, String executorId, String renewedAt) {}

  private static final SqlFile SQL = SharedSql.load(LeaseRepository.class);
  private static final SqlTemplate RELEASE_TASKS_OF_CLAIMS =
      SQL.getStatement("release_tasks", "by_claim");

  private static final SqlTemplate RELEASE_TASKS_OF_TOKENS =
      SQL.getStatement("release_tasks", "by_claim", "by_id");

  public static BoundStatement bindCreate(Lease lease, Holder holder) {
    return SQL.bind("create")
        .with("lease", lease.getId())
        .with("version", lease.getVersionId())
        .with("app", holder.app)
        .with("executor", holder.executorId)
        .with("process", holder.process)
        .with("queues", holder.queueIds)
        .with("types", holder.typeIds)
        .with("millis", holder.duration.toMillis());
  }

  /// The statement returns a row unless the lease has been revoked.
  public static BoundStatement bindRenew(Lease lease) {
    return SQL.bind("renew").with("lease", lease.getId());
  }

  /// @param healthyDuration how long this process's heartbeat has succeeded, which is how long the
  ///   database is known to have been available to its peers
  /// @param gracePeriod the time without a renewal after which a predecessor has expired
  public static BoundStatement bindFindExpired(
      Lease lease,
      Holder holder,
      Duration healthyDuration,
      Duration gracePeriod,
      Consumer<ExpiredLease> consumer) {
    return SQL.bind("find_expired")
        .with("lease", lease.getId())
        .with("app", holder.app)
        .with("executor", holder.executorId)
        .with("healthy", healthyDuration.toMillis())
        .with("grace", gracePeriod.toMillis())
        .onRow(row -> consumer.accept(readExpiredLease(row)));
  }

  /// The leases of a version that are overdue, whether or not the database has been available.
  public List<ExpiredLease> findExpired(int versionId) {
    return database.scan(
        SQL.bind("find_expired_of_version").with("version", versionId),
        LeaseRepository::readExpiredLease);
  }

  private static ExpiredLease readExpiredLease(ResultSet row) throws SQLException {
    return new ExpiredLease(
        row.getLong("id"),
        row.getInt("version_id"),
        row.getString("executor_id"),
        row.getString("renewed_at"));
  }

  /// Revokes a peer's lease, unless it has been renewed since. Returns the number of released
  /// tasks.
  public int revoke(ExpiredLease lease) {
    return delete(lease.id, lease.versionId, lease.renewedAt, /* countAsCrash= */ true);
  }

  /// Deletes this process's own lease.
  public void release(Lease lease, boolean countAsCrash) {
    delete(lease.getId(), lease.getVersionId(), null, countAsCrash);
  }

  private int delete(
      long leaseId, int versionId, @Nullable String renewedAt, boolean countAsCrash) {
    AtomicInteger releasedCount = new AtomicInteger();
    BoundStatement releaseTasks =
        SQL.bind("release_tasks")
            .with("lease", leaseId)
            .with("version", versionId)
            .with("crashes", countAsCrash ? 1 : 0)
            .onRow(row -> releasedCount.set(row.getInt(1)));
    database.execute(
        StatementBatch.of(
                SQL.bind("delete").with("lease", leaseId).with("renewedAt", renewedAt),
                releaseTasks)
            .withCustomPlans());
    notifications.publishPoll();
    return releasedCount.get();
  }

  /// The claims that the database attributes to `lease`.
  public List<FencingToken> findClaims(Lease lease) {
    return database.scan(
        SQL.bind("find_claims").with("lease", lease.getId()),
        row -> new FencingToken(row.getLong("id"), row.getLong("claim")));
  }

  /// Makes the tasks of claims that no execution holds resumable.
  public void releaseClaims(Lease lease, List<FencingToken> tokens) {
    database.execute(
        StatementBatch.of(
                RELEASE_TASKS_OF_TOKENS
                    .with("version", lease.getVersionId())
                    .with("crashes", 0)
                    .withLongs("ids", tokens, FencingToken::rowId)
                    .withLongs("claims", tokens, FencingToken::claim))
            .withCustomPlans());
    notifications.publishPoll();
  }

  /// Adds the statements that release the tasks of claims whose replies were lost.
  public static void addReleaseOfInDoubtClaims(
      StatementBatch batch, Lease lease, List<Long> claims, long nextClaim) {
    batch
        .add(SQL.bind("raise_min_claim").with("lease", lease.getId()).with("claim", nextClaim))
        .add(
            RELEASE_TASKS_OF_CLAIMS
                .with("version", lease.getVersionId())
                .with("crashes", 0)
                .withLongs("claims", claims));
  }
}
