package org.dbos4j.tests.support;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Runs a test twice, passing a value for `maxLoadedWorkflows`: with 1000, short waits stay in
/// memory; with 1, every wait suspends its workflow.
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "maxLoadedWorkflows={0}")
@ValueSource(ints = {1000, 1})
public @interface InMemoryAndSuspended {}
