package org.dbos4j.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.internal.codec.CodecAssertions.CODEC;
import static org.dbos4j.internal.codec.CodecAssertions.assertRejected;
import static org.dbos4j.internal.codec.CodecAssertions.assertUnreadable;

import module java.base;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import org.dbos4j.internal.codec.AnnotationsTest.Hidden;
import org.dbos4j.internal.codec.AnnotationsTest.Invoice;
import org.dbos4j.internal.codec.AnnotationsTest.Toggle;
import org.junit.jupiter.api.Test;

/// Reads of text that does not match the form that storage writes.
@SuppressWarnings("UnusedVariable")
class FallbackReadTest {
  @JsonIncludeProperties("id")
  record Included(String id, long cents) {}

  @JsonIgnoreProperties(ignoreUnknown = true)
  @JsonAutoDetect(fieldVisibility = Visibility.NONE)
  static class Undetected {
    long cents;
  }

  record Lenient(
      @JsonFormat(with = JsonFormat.Feature.READ_UNKNOWN_ENUM_VALUES_AS_NULL) DayOfWeek day) {}

  record Account(Toggle toggle, Invoice invoice) {}

  @JsonIgnoreProperties("cursor")
  static class Page {
    int number;
    Iterator<String> cursor;
  }

  @Test
  void mismatchedPropertyIsNeverDiscarded() {
    for (String cents : List.of("\"1999\"", "19.99", "null", "[1]")) {
      String stored = "{\"cents\":" + cents + "}";
      for (Class<?> type : List.of(Invoice.class, Included.class, Undetected.class)) {
        assertUnreadable(stored, type);
        assertRejected(() -> CODEC.decodeArguments("[" + stored + "]", new Type[] {type}), "cents");
      }
    }
    assertUnreadable("{\"pin\":1234}", Hidden.class);
    assertUnreadable("{\"password\":1234}", Hidden.class);
    assertUnreadable("{\"day\":\"MOONDAY\"}", Lenient.class);
  }

  @Test
  void legacyNameDoesNotDiscardOtherProperties() {
    String stored = "{\"toggle\":{\"active\":true},\"invoice\":{\"cents\":1999}}";
    Account account = (Account) CODEC.decode(stored, Account.class);
    assertThat(account.toggle().isActive).isTrue();
    assertThat(account.invoice().cents()).isEqualTo(1999);
  }

  @Test
  void classWithAHiddenFieldThatIsNotDataIsRead() {
    assertThat(((Page) CODEC.decode("{\"number\":2}", Page.class)).number).isEqualTo(2);
  }
}
