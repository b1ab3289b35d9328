package org.dbos4j.testkit.internal;

import module java.base;

import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.testkit.StepStub;

/// A test's settings, stubs and setup code, which apply to every launch.
public final class TestConfiguration {
  public final Map<String, StepStub> stubs = new ConcurrentHashMap<>();
  public volatile Duration idleTimeout = Duration.ofSeconds(60);
  public Consumer<Config.Builder> settings = _ -> {};
  public Consumer<DBOS> setup = _ -> {};
}
