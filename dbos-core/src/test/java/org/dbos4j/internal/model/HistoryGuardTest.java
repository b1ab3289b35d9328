package org.dbos4j.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HistoryGuardTest {
  @Test
  void concurrentWritesAreAllRequiredUntilALaterWriteHasCheckedThem() {
    HistoryGuard first = HistoryGuard.NONE.advance(HistoryGuard.NONE, createEntry(0));
    HistoryGuard concurrent = first.advance(first, createEntry(1)).advance(first, createEntry(2));
    assertThat(concurrent.entries()).containsExactly(createEntry(1), createEntry(2));

    assertThat(concurrent.advance(concurrent, createEntry(3)).entries())
        .containsExactly(createEntry(3));
  }

  private static HistoryGuard.Entry createEntry(int position) {
    return new HistoryGuard.Entry(new FencingToken(1, 1), position, 1);
  }
}
