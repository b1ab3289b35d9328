/// JUnit support on a real Postgres server. [WithDBOS] gives each test an application with a
/// controllable clock, and [WithPostgres] gives it an empty schema.
@NullMarked
package org.dbos4j.testkit;

import org.jspecify.annotations.NullMarked;
