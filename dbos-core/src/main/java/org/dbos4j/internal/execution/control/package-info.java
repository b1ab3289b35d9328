/// The state that an execution shares with other threads. An abort is sticky: user code that
/// catches the signal gets it again at its next durable call, and the last write is made only after
/// user code has left the thread.
package org.dbos4j.internal.execution.control;
