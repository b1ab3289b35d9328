package org.dbos4j.internal.jdbc.error;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

class SqlErrorCategoryTest {
  @ParameterizedTest
  @CsvSource({
    "08006, OUTAGE, false",
    "53300, OUTAGE, false",
    "57P01, OUTAGE, false",
    "58030, OUTAGE, false",
    "25P03, OUTAGE, false",
    "25006, OUTAGE, false",
    ", OUTAGE, false",
    "40001, CONTENTION, true",
    "40P01, CONTENTION, true",
    "55P03, CONTENTION, false",
    "22021, BAD_DATA, false",
    "54000, BAD_DATA, false",
    "23505, NON_TRANSIENT, false",
    "42501, NON_TRANSIENT, false"
  })
  void classifiesBySqlState(String state, SqlErrorCategory expected, boolean requiresRerun) {
    SQLException error = new SQLException("failed", state);
    assertThat(SqlErrorCategory.of(error)).isEqualTo(expected);
    assertThat(SqlErrorCategory.requiresRerun(error)).isEqualTo(requiresRerun);
    assertThat(SqlErrorCategory.toException(error).isOutage())
        .isEqualTo(expected == SqlErrorCategory.OUTAGE);
  }

  @Test
  void errorThatEndsTheConnectionIsAnOutageWhateverItsState() {
    SQLException fatal = new SQLException("internal error", "XX000");
    assertThat(SqlErrorCategory.of(fatal)).isEqualTo(SqlErrorCategory.NON_TRANSIENT);
    fatal.setNextException(new SQLException("end of stream", "08006"));
    assertThat(SqlErrorCategory.of(fatal)).isEqualTo(SqlErrorCategory.OUTAGE);
  }

  @Test
  void poolTimeoutIsAnOutageWhateverItsState() {
    assertThat(SqlErrorCategory.of(new SQLTransientConnectionException("timeout", "42501")))
        .isEqualTo(SqlErrorCategory.OUTAGE);
  }

  @Test
  void exceptionFromOutsideTheDriverIsNotTransient() {
    assertThat(SqlErrorCategory.of(new IllegalStateException()).isTransient()).isFalse();
  }

  @Test
  void theLogGetsTheServersMessageWithoutTheRow() {
    PSQLException error =
        new PSQLException(
            new ServerErrorMessage("SERROR\0Mviolates a check\0DFailing row contains (secret)\0"));

    assertThat(error.getMessage()).contains("secret");
    assertThat(SqlErrorCategory.describeWithoutValues(error)).isEqualTo("violates a check");
  }
}
