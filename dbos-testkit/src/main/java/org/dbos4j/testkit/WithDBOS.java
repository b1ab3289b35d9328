package org.dbos4j.testkit;

import module java.base;

import org.junit.jupiter.api.extension.ExtendWith;

/// Supplies [TestApp] parameters, on [PostgresServer#shared()]. Each test has its own, which it
/// shares with its constructor and its `@BeforeEach` and `@AfterEach` methods, so tests can run in
/// parallel.
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(AppExtension.class)
public @interface WithDBOS {}
