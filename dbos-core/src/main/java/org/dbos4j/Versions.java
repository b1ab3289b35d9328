package org.dbos4j;

import java.util.List;
import java.util.function.LongConsumer;
import org.dbos4j.internal.engine.ClientRuntime;
import org.dbos4j.internal.util.Preconditions;
import org.jspecify.annotations.Nullable;

/// The versions that have been launched. A name is rejected if no application has it, or more than
/// one that the caller sees.
public final class Versions {
  private final DBOSAccess owner;
  private final @Nullable String app;

  Versions(DBOSAccess owner, @Nullable String app) {
    this.owner = owner;
    this.app = app;
  }

  /// A view of one application's versions, for a client without an `appName`.
  public Versions of(String appName) {
    return new Versions(owner, Preconditions.checkName("appName", appName));
  }

  /// Newest first. It scans every unfinished workflow.
  public List<VersionInfo> list() {
    return getRuntime().createInspector().readBacklog(app).listVersions();
  }

  /// The version's executors finish the workflows that are pinned to it, and claim no new ones.
  public void retire(String version) {
    getRuntime().createVersionRepository().setRetired(getRuntime().getScope(app), version, true);
  }

  public void unretire(String version) {
    getRuntime().createVersionRepository().setRetired(getRuntime().getScope(app), version, false);
  }

  /// Pins the unfinished work of one version to another, except what a live process has in memory.
  /// A workflow whose history does not match the other version's code is halted when it runs.
  ///
  /// @return how many workflows were moved
  public long move(String from, String to) {
    return move(from, to, _ -> {});
  }

  /// Like [#move(String, String)]. After each batch, `progress` is called with the number moved so
  /// far.
  public long move(String from, String to, LongConsumer progress) {
    return getRuntime()
        .createVersionRepository()
        .move(getRuntime().getScope(app), from, to, progress);
  }

  private ClientRuntime getRuntime() {
    return owner.getRuntimeOutsideWorkflow("Inspecting or changing a version");
  }
}
