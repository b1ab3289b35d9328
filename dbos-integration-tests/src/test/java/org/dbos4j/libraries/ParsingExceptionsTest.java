package org.dbos4j.libraries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.libraries.ExceptionAssertions.CREDENTIAL;
import static org.dbos4j.libraries.ExceptionAssertions.assertRoundTrips;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import jakarta.validation.ConstraintViolationException;
import jakarta.validation.Validation;
import jakarta.validation.ValidatorFactory;
import jakarta.validation.constraints.Positive;
import java.util.List;
import org.hibernate.validator.messageinterpolation.ParameterMessageInterpolator;
import org.junit.jupiter.api.Test;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.json.JsonMapper;

/// The exceptions of Jackson 2, Jackson 3 and Bean Validation.
class ParsingExceptionsTest {
  private static final String WRONG_TYPE = "{\"lines\":[{\"cents\":\"many\"}]}";

  record Line(int cents) {}

  record Invoice(List<Line> lines) {}

  record Payment(@Positive int cents, String cardNumber) {}

  @Test
  void jackson2ErrorsKeepLocationAndPath() {
    ObjectMapper mapper = new ObjectMapper();
    var syntax = assertRoundTrips(JsonParseException.class, () -> mapper.readTree("{\n\"a\":}"));
    assertThat(syntax.getLocation().getLineNr()).isEqualTo(2);

    var format =
        assertRoundTrips(
            InvalidFormatException.class, () -> mapper.readValue(WRONG_TYPE, Invoice.class));
    assertThat(format.getValue()).isEqualTo("many");
    assertThat(format.getTargetType()).isEqualTo(int.class);
    assertThat(format.getPath().getLast().getFieldName()).isEqualTo("cents");

    var unknown =
        assertRoundTrips(
            UnrecognizedPropertyException.class,
            () -> mapper.readValue("{\"euros\":1}", Line.class));
    assertThat(unknown.getPropertyName()).isEqualTo("euros");
  }

  @Test
  void jackson3ErrorsKeepLocationAndPath() {
    JsonMapper mapper = new JsonMapper();
    var syntax = assertRoundTrips(StreamReadException.class, () -> mapper.readTree("{\n\"a\":"));
    assertThat(syntax.getLocation().getLineNr()).isEqualTo(2);

    var format =
        assertRoundTrips(
            MismatchedInputException.class, () -> mapper.readValue(WRONG_TYPE, Invoice.class));
    assertThat(format.getPath().getLast().getPropertyName()).isEqualTo("cents");
  }

  @Test
  void constraintViolationKeepsItsMessageWithoutTheValidatedObject() {
    var copy =
        assertRoundTrips(
            ConstraintViolationException.class, () -> validate(new Payment(-1, CREDENTIAL)));
    assertThat(copy).hasMessageStartingWith("cents: ");
    assertThat(copy.getConstraintViolations()).isNull();
  }

  static void validate(Payment payment) {
    try (ValidatorFactory factory =
        Validation.byDefaultProvider()
            .configure()
            .messageInterpolator(new ParameterMessageInterpolator())
            .buildValidatorFactory()) {
      throw new ConstraintViolationException(factory.getValidator().validate(payment));
    }
  }
}
