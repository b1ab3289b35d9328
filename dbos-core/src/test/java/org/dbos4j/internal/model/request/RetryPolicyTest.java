package org.dbos4j.internal.model.request;

import static org.assertj.core.api.Assertions.assertThat;

import module java.base;

import org.dbos4j.Step;
import org.dbos4j.internal.util.Micros;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryPolicyTest {
  interface Steps {
    @Step(delayMillis = 86_400_000)
    void retryDaily();

    @Step(delayMillis = 1_200_000)
    void retryWithDefaultMaximum();

    @Step(delayMillis = 86_400_000, maxDelayMillis = 259_200_000)
    void retryWithLongerMaximum();

    @Step(delayMillis = 86_400_000, maxDelayMillis = 3_600_000)
    void retryWithShorterMaximum();
  }

  @ParameterizedTest
  @CsvSource({
    "retryDaily, P1D, , P1D P1D P1D",
    "retryWithDefaultMaximum, PT20M, , PT20M PT40M PT1H",
    "retryWithLongerMaximum, P1D, P3D, P1D P2D P3D",
    "retryWithShorterMaximum, P1D, PT1H, PT1H PT1H PT1H"
  })
  void onlyExplicitMaximumShortensFirstDelay(
      String method, Duration delay, Duration maxDelay, String expectedDelays) throws Exception {
    RetryPolicy annotated = RetryPolicy.of(Steps.class.getMethod(method).getAnnotation(Step.class));
    RetryPolicy inline =
        RetryPolicy.forAttempts(4)
            .with(draft -> draft.maxDelay = maxDelay)
            .with(draft -> draft.delay = delay);
    for (RetryPolicy policy : List.of(annotated, inline)) {
      assertThat(Stream.of(1, 2, 3).map(policy::getDelayMicrosAfter))
          .isEqualTo(
              Stream.of(expectedDelays.split(" ")).map(Duration::parse).map(Micros::of).toList());
    }
  }
}
