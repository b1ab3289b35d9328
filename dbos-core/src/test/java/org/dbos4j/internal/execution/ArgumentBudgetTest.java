package org.dbos4j.internal.execution;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class ArgumentBudgetTest {
  private static final int MEGABYTE = 1 << 20;

  private final ArgumentBudget budget = new ArgumentBudget(2 * MEGABYTE);

  @Test
  void queueThatExhaustsTheBudgetBlocksOnlyItself() throws InterruptedException {
    ArgumentBudget.Reservation first = reserveWithoutWaiting(1);
    reserveWithoutWaiting(1);
    reserveWithoutWaiting(1);
    assertThatThrownBy(() -> reserveWithoutWaiting(1)).hasMessage("would wait");

    reserveWithoutWaiting(2).close();
    reserveWithoutWaiting(2);
    assertThatThrownBy(() -> reserveWithoutWaiting(2)).hasMessage("would wait");

    first.close();
    reserveWithoutWaiting(2);
  }

  private ArgumentBudget.Reservation reserveWithoutWaiting(int queueId)
      throws InterruptedException {
    return budget.reserve(
        queueId,
        MEGABYTE,
        () -> {
          throw new IllegalStateException("would wait");
        });
  }
}
