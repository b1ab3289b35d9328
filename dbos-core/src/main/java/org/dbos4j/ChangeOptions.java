package org.dbos4j;

import java.util.function.LongConsumer;
import org.dbos4j.internal.util.Preconditions;
import org.jspecify.annotations.Nullable;

/// Options for the changes of [Workflows]. Immutable: each method returns a changed copy.
public final class ChangeOptions {
  private static final ChangeOptions DEFAULTS = new ChangeOptions(null, null, _ -> {});

  private final @Nullable Boolean children;
  final @Nullable String version;
  final LongConsumer progress;

  private ChangeOptions(
      @Nullable Boolean children, @Nullable String version, LongConsumer progress) {
    this.children = children;
    this.version = version;
    this.progress = progress;
  }

  public static ChangeOptions defaults() {
    return DEFAULTS;
  }

  /// Whether descendants that are not detached are included. By default they are for a cancel, a
  /// resume and a retry, and are not for a delete.
  public ChangeOptions children(boolean included) {
    return new ChangeOptions(included, version, progress);
  }

  /// The version that resumed, retried or forked work runs on, in place of its own.
  public ChangeOptions version(String name) {
    return new ChangeOptions(children, Preconditions.checkName("version", name), progress);
  }

  /// `listener` is called after each batch of a bulk change, with the number of workflows processed
  /// so far.
  public ChangeOptions progress(LongConsumer listener) {
    return new ChangeOptions(children, version, listener);
  }

  boolean includesChildren(boolean defaultValue) {
    return children == null ? defaultValue : children;
  }
}
