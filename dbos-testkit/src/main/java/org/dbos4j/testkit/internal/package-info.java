/// The implementation of [org.dbos4j.testkit.TestApp]; not API. Only the test's thread launches and
/// stops instances. Of the public test kit, this package imports only `TestDatabase` and
/// `StepStub`.
@NullMarked
package org.dbos4j.testkit.internal;

import org.jspecify.annotations.NullMarked;
