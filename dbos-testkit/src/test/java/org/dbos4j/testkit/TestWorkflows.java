package org.dbos4j.testkit;

import java.time.Duration;
import java.util.function.Supplier;
import org.dbos4j.Durable;
import org.dbos4j.Step;
import org.dbos4j.Workflow;

/// Workflows whose body each test supplies.
public class TestWorkflows {
  interface Body {
    String run(TestWorkflows workflows) throws Exception;
  }

  private final Supplier<Body> body;

  TestWorkflows(Supplier<Body> body) {
    this.body = body;
  }

  @Workflow
  String main() throws Exception {
    return body.get().run(this);
  }

  @Workflow
  public String sleepAndEcho(Duration duration) {
    Durable.sleep(duration);
    return echo("slept");
  }

  @Step(maxAttempts = 2, delayMillis = 3_600_000)
  String echo(String text) {
    return text;
  }
}
