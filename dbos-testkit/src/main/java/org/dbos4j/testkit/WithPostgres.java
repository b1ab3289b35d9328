package org.dbos4j.testkit;

import module java.base;

import org.junit.jupiter.api.extension.ExtendWith;

/// Supplies [TestDatabase] parameters, on [PostgresServer#shared()]. Each test has its own, which
/// it shares with its `@BeforeEach` and `@AfterEach` methods, so tests can run in parallel.
/// `@BeforeAll` and `@AfterAll` methods share another.
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(PostgresExtension.class)
public @interface WithPostgres {}
