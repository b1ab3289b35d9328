package org.dbos4j.internal.db.admin;

import module java.base;

import org.dbos4j.DBOSException;
import org.dbos4j.internal.db.AppScope;
import org.dbos4j.internal.db.notify.NotificationBus;
import org.dbos4j.internal.db.search.CatalogQuery;
import org.dbos4j.internal.db.task.LeaseRepository;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.SqlFile;

/// Retires versions, and moves the workflows that are pinned to them.
public record VersionRepository(
    Database database,
    NotificationBus notifications,
    CatalogQuery catalog,
    LeaseRepository leases) {
  /// After an outage every lease appears expired. A live process renews its lease within this time.
  private static final Duration RENEWAL_DELAY = Duration.ofSeconds(3);

  private static final SqlFile SQL = SqlFile.load(VersionRepository.class);

  public void setRetired(AppScope scope, String version, boolean retired) {
    database.execute(
        SQL.bind("set_retired")
            .with("version", catalog.getVersion(scope, version).id())
            .with("retired", retired));
    notifications.publishPoll();
  }

  /// Returns the number of moved workflows.
  public long move(AppScope scope, String fromVersion, String toVersion, LongConsumer progress) {
    CatalogQuery.Entry from = catalog.getVersion(scope, fromVersion);
    int toId = catalog.getVersion(scope.narrowTo(from.app()), toVersion).id();
    if (toId == from.id()) {
      throw new DBOSException(
          "Workflows cannot be moved from version '" + toVersion + "' to itself.");
    }
    revokeExpiredLeases(from.id());
    long movedCount = 0;
    for (long afterRowId = 0; ; ) {
      List<Long> moved =
          database.list(
              SQL.bind("move").with("from", from.id()).with("to", toId).with("after", afterRowId),
              row -> row.getLong(1));
      notifications.publishPoll();
      if (moved.isEmpty()) {
        return movedCount;
      }
      movedCount += moved.size();
      progress.accept(movedCount);
      afterRowId = Collections.max(moved);
    }
  }

  /// Without a live peer to revoke their leases, dead processes still own their tasks.
  private void revokeExpiredLeases(int versionId) {
    List<LeaseRepository.ExpiredLease> expired = leases.findExpired(versionId);
    try {
      Thread.sleep(expired.isEmpty() ? Duration.ZERO : RENEWAL_DELAY);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new DBOSException("Interrupted before any workflow was moved.", e);
    }
    expired.forEach(leases::revoke);
  }
}
