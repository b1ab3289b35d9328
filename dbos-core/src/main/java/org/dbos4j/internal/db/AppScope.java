package org.dbos4j.internal.db;

import static java.util.Objects.requireNonNullElse;

import org.dbos4j.internal.jdbc.BoundStatement;
import org.jspecify.annotations.Nullable;

/// The applications whose rows a caller sees: its own and the unassigned rows, or all for an
/// unscoped client.
///
/// @param app the caller's `appName`, or [#UNASSIGNED]
/// @param onlyApp narrows the scope to one application
public record AppScope(String app, @Nullable String onlyApp) {
  /// The application of an unscoped client, and of the work that it stores.
  public static final String UNASSIGNED = "";

  public AppScope narrowTo(@Nullable String appName) {
    return new AppScope(app, appName);
  }

  public boolean isUnscoped() {
    return app.equals(UNASSIGNED);
  }

  /// Binds the parameters of the fragment `in_app_scope`.
  public BoundStatement bind(BoundStatement statement) {
    return statement.with("app", app).with("onlyApp", requireNonNullElse(onlyApp, ""));
  }
}
