package org.dbos4j.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.util.ArrayList;
import java.util.List;
import org.dbos4j.DBOSException;
import org.junit.jupiter.api.Test;

class RefreshingCacheTest {
  private final List<Runnable> scheduledRefreshes = new ArrayList<>();
  private int loadCount;
  private boolean slow = true;
  private boolean unavailable;
  private final RefreshingCache<Integer> cache =
      new RefreshingCache<>(this::loadValue, _ -> slow, scheduledRefreshes::add);

  private int loadValue() {
    if (unavailable) {
      throw new DBOSException("unavailable");
    }
    return ++loadCount;
  }

  @Test
  void fastValueIsLoadedOnEveryCall() {
    slow = false;
    assertThat(List.of(cache.getValue(), cache.getValue()))
        .containsExactly(
            new RefreshingCache.Result<>(1, null), new RefreshingCache.Result<>(2, null));
  }

  @Test
  void slowValueIsReusedDuringSingleRefresh() {
    Runnable refresh = awaitRefresh();
    assertThat(cache.getValue().value()).isOne();
    assertThat(cache.getValue().asOf()).isNotNull();
    assertThat(scheduledRefreshes).hasSize(1);
    refresh.run();
    assertThat(cache.getValue().value()).isEqualTo(2);
  }

  @Test
  void invalidateForcesLoad() {
    cache.getValue();
    cache.invalidate();
    assertThat(cache.getValue()).isEqualTo(new RefreshingCache.Result<>(2, null));
  }

  @Test
  void refreshFailureIsThrownByNextCall() {
    Runnable refresh = awaitRefresh();
    unavailable = true;
    refresh.run();
    assertThatThrownBy(cache::getValue).hasMessage("unavailable");
  }

  private Runnable awaitRefresh() {
    await()
        .pollInSameThread()
        .until(() -> {
          cache.getValue();
          return !scheduledRefreshes.isEmpty();
        });
    return scheduledRefreshes.getFirst();
  }
}
