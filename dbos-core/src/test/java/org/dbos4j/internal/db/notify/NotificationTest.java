package org.dbos4j.internal.db.notify;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NotificationTest {
  @Test
  void codesAreThoseThatReleasedProcessesAndSqlFunctionsSend() {
    assertThat(Stream.of(Notification.values()).map(each -> each + "=" + each.code))
        .containsExactly(
            "TASK_ENQUEUED=l",
            "TASK_RESUMABLE=w",
            "SLOT_DELEGATED=p",
            "WORKFLOW_CHANGED=c",
            "WORKFLOW_CANCELLED=s",
            "POLL_QUEUES=v",
            "SCHEDULES_CHANGED=t");
  }
}
