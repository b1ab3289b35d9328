package org.dbos4j.console.cli.io;

import java.util.Iterator;
import java.util.List;
import org.dbos4j.Listing;
import org.jspecify.annotations.Nullable;

/// Iterates over at most `limit` items of a listing, and loads pages on demand. It must have no
/// bean getter: Jackson would then serialize it as an object, not as an array.
public final class PagingIterator<T> implements Iterator<T> {
  /// A paginated listing method.
  public interface PageLoader<T> {
    Listing<T> loadPage(int limit, @Nullable String after);
  }

  private static final int PAGE_SIZE = 1000;

  private final PageLoader<T> loader;
  private long remaining;
  private Iterator<T> page = List.<T>of().iterator();
  private @Nullable String after;

  /// Loads the first page eagerly, so that a validation error precedes any output.
  public PagingIterator(long limit, PageLoader<T> loader) {
    this.loader = loader;
    remaining = limit;
    loadNextPage();
  }

  private void loadNextPage() {
    Listing<T> listing = loader.loadPage((int) Math.min(PAGE_SIZE, remaining), after);
    remaining -= listing.items().size();
    page = listing.items().iterator();
    after = listing.next();
  }

  @Override
  public boolean hasNext() {
    while (!page.hasNext() && after != null && remaining > 0) {
      loadNextPage();
    }
    return page.hasNext();
  }

  @Override
  public T next() {
    var _ = hasNext();
    return page.next();
  }

  /// After the last item, returns true if `limit` excluded further items.
  public boolean wasTruncated() {
    return after != null;
  }
}
