package org.dbos4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TypeTokenTest {
  @Test
  void namesAGenericType() {
    assertThat(new TypeToken<List<String>>() {}.type().getTypeName())
        .isEqualTo("java.util.List<java.lang.String>");
  }

  @Test
  <T> void refusesTypeVariablesAtAnyDepth() {
    assertThatIllegalArgumentException().isThrownBy(() -> new TypeToken<T>() {});
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new TypeToken<Map<String, List<? extends T[]>>>() {})
        .withMessageContaining("type variable");
  }

  @Test
  @SuppressWarnings("rawtypes")
  void rejectsARawToken() {
    assertThatIllegalArgumentException().isThrownBy(() -> new TypeToken() {});
  }
}
