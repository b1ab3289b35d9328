package org.dbos4j.internal.db.admin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import module java.base;

import org.dbos4j.DBOSException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExportJsonTest {
  /// In the form of 0.1.0, which did not escape non-ASCII characters.
  private static final String JSON =
      """
      {"format":1,"id":"a","app":"shop","queue":null,"version":"1","status":"SUCCESS",\
      "stopping":null,"outcome":"\\"Zoë 😀\\"","request":{"name":"Shop.order","arguments":"[]",\
      "priority":0,"key":null,"timeout":0,"generation":0,"attributes":{"k":"v"}},\
      "history":[{"position":0,"attempt":1,"kind":"step","name":"pay","mark":"SUCCESS",\
      "value":null,"startedAt":1800000000000000,"finishedAt":1800000000000001,"wakeAt":0}],\
      "outputs":[{"subject":"s","number":0,"position":0,"value":"1"}],\
      "messages":[{"topic":"t","value":"2"}]}\
      """;

  private static final WorkflowExport EXPORT = read(JSON);

  private static WorkflowExport read(String json) {
    return ExportJson.read(json.getBytes(UTF_8));
  }

  @Test
  void writesTheSameKeysInAscii() {
    assertThat(ExportJson.write(EXPORT))
        .isEqualTo(JSON.replace("Zoë 😀", "Zo\\u00EB \\uD83D\\uDE00"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"})
  void readsUnicodeWithAndWithoutByteOrderMark(Charset charset) {
    String edited = JSON.replace(",\"", ",\r\n\t\"") + "\r\n";
    assertThat(ExportJson.read(edited.getBytes(charset))).isEqualTo(EXPORT);
    assertThat(ExportJson.read(("\uFEFF" + edited).getBytes(charset))).isEqualTo(EXPORT);
  }

  /// Windows PowerShell decodes a program's output with the console's code page, and saves UTF-16.
  @Test
  void survivesRedirectionInPowerShell() {
    String decoded =
        new String(ExportJson.write(EXPORT).getBytes(UTF_8), Charset.forName("IBM437"));
    assertThat(ExportJson.read(("\uFEFF" + decoded + "\r\n").getBytes(UTF_16LE))).isEqualTo(EXPORT);
  }

  @Test
  void readsValuesAboveJacksonsDefaultLimit() {
    assertThat(read(JSON.replace("[]", "x".repeat(20_000_001))).request().arguments())
        .hasSize(20_000_001);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "format":1      | "format":2            | format must be 1, but was 2
          "format":1,     | ''                    | format must be 1, but was missing
          "attempt":1,    | ''                    | /history/0/attempt is missing
          "arguments":"[]" | "arguments":null     | /request/arguments is missing or null
          "arguments":"[]" | "arguments":[]       | /request/arguments has an invalid value
          "history":[     | "history":[null,      | /history/0 is missing or null
          "outcome"       | "result"              | /result is an unknown key
          "id":"a"        | "id":"a","id":"b"     | Duplicate field
          "attempt":1     | "attempt":1.5         | /history/0/attempt has an invalid value
          {"format"       | Picked up {"format"   | not valid JSON at line 1
          "2"}]}          | "2                    | end-of-input
          "2"}]}          | "2"}]} {}             | more JSON follows at line 1
          """)
  void damagedExportIsRejectedWithItsCause(String original, String replacement, String cause) {
    assertThatThrownBy(() -> read(JSON.replace(original, replacement)))
        .isInstanceOf(DBOSException.class)
        .hasMessageContainingAll("not an exported workflow", cause);
  }

  @Test
  void emptyOrLegacyEncodedFileIsRejectedWithItsCause() {
    assertThatThrownBy(() -> read("\n")).hasMessageContaining("it is empty");
    assertThatThrownBy(() -> ExportJson.read(JSON.getBytes(ISO_8859_1)))
        .hasMessageContaining("Invalid UTF-8");
  }
}
