package org.dbos4j.internal.execution;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.dbos4j.Serializer;
import org.dbos4j.internal.codec.Codec;
import org.junit.jupiter.api.Test;

class FailureLogTest {
  private static final String ERROR =
      new Codec(Serializer.json(), 1 << 20)
          .encodeError(new IOException("card declined\n  Detail: 4242"));

  private final List<String> lines = new ArrayList<>();
  private final AtomicLong nanoTime = new AtomicLong();
  private final FailureLog log = new FailureLog(lines::add, nanoTime::get);

  @Test
  void failureIsOneLineWithIdAndCause() {
    log.logFailure("order\r\n7", ERROR);
    assertThat(lines)
        .containsExactly("Workflow 'order 7' failed: java.io.IOException: card declined");
  }

  @Test
  void floodIsLimitedAndCounted() {
    IntStream.range(0, 1000).forEach(n -> log.logFailure("order-" + n, ERROR));
    assertThat(lines).hasSize(20).last().asString().contains("order-19", "further failures");

    nanoTime.addAndGet(TimeUnit.SECONDS.toNanos(10));
    log.logFailure("later", ERROR);
    assertThat(lines).hasSize(21).last().asString().contains("later", "980 earlier failures");
  }
}
