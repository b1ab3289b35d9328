package org.dbos4j;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// One page of a listing.
///
/// @param next gives the following page when passed back as `after`; null on the last page. It is
///   safe in a URL and on a command line.
public record Listing<T>(List<T> items, @Nullable String next) {
  public Listing {
    items = List.copyOf(items);
  }
}
