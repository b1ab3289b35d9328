package org.dbos4j.libraries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.libraries.ExceptionAssertions.CREDENTIAL;
import static org.dbos4j.libraries.ExceptionAssertions.assertRoundTrips;

import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.ResourceAccessException;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientRequestException;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import org.springframework.web.server.ResponseStatusException;

/// The exceptions of Spring's HTTP clients and of `java.net.http`.
class HttpExceptionsTest {
  private static final String BODY = "{\"error\":\"no café\"}";

  private static ErrorServer server;
  private static HttpClient httpClient;

  @BeforeAll
  static void startServer() throws IOException {
    server = new ErrorServer(BODY);
    httpClient = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  }

  @AfterAll
  static void stopServer() throws IOException {
    httpClient.shutdownNow();
    server.close();
  }

  @Test
  void restClientErrorKeepsStatusBodyAndHeaders() {
    var copy =
        assertRoundTrips(
            HttpClientErrorException.NotFound.class,
            () -> callRestClient(server.getUri("/404"), String.class));
    assertThat(copy.getStatusCode()).isSameAs(HttpStatus.NOT_FOUND);
    assertThat(copy.getResponseBodyAsString()).isEqualTo(BODY);
    assertThat(copy.getResponseHeaders().getFirst("RETRY-AFTER")).isEqualTo("7");
  }

  @Test
  void restClientErrorKeepsNonStandardStatus() {
    var copy =
        assertRoundTrips(
            HttpServerErrorException.class,
            () -> callRestClient(server.getUri("/599"), String.class));
    assertThat(copy.getStatusCode().value()).isEqualTo(599);
    assertThat(copy.getStatusCode().is5xxServerError()).isTrue();
  }

  @Test
  void restClientTransportAndDecodingErrorsKeepTheirCauses() {
    assertThat(
            assertRoundTrips(
                ResourceAccessException.class,
                () -> callRestClient(server.getRefusingUri(), String.class)))
        .hasCauseInstanceOf(ConnectException.class);
    assertThat(
            assertRoundTrips(
                RestClientException.class,
                () -> callRestClient(server.getUri("/200"), int[].class)))
        .hasRootCauseInstanceOf(tools.jackson.databind.exc.MismatchedInputException.class);
  }

  @Test
  void webClientErrorKeepsStatusBodyAndHeaders() {
    var copy =
        assertRoundTrips(
            WebClientResponseException.TooManyRequests.class,
            () -> callWebClient(server.getUri("/429")));
    assertThat(copy.getStatusCode()).isSameAs(HttpStatus.TOO_MANY_REQUESTS);
    assertThat(copy.getResponseBodyAsString()).isEqualTo(BODY);
    assertThat(copy.getHeaders().getFirst("Retry-After")).isEqualTo("7");
  }

  @Test
  void webClientRequestErrorLosesItsCredentials() {
    URI uri = server.getRefusingUri().resolve("/orders?page=2&api_key=" + CREDENTIAL);
    var copy = assertRoundTrips(WebClientRequestException.class, () -> callWebClient(uri));
    assertThat(copy.getMethod()).isSameAs(HttpMethod.GET);
    assertThat(copy.getUri()).hasQuery("page=2&api_key=REDACTED");
    assertThat(copy.getHeaders().getFirst("Authorization")).isEqualTo("REDACTED");
  }

  @Test
  void responseStatusExceptionKeepsStatusAndProblemDetail() {
    var copy =
        assertRoundTrips(
            ResponseStatusException.class,
            () -> {
              throw new ResponseStatusException(HttpStatus.CONFLICT, "sold", new IOException("x"));
            });
    assertThat(copy.getStatusCode()).isSameAs(HttpStatus.CONFLICT);
    assertThat(copy.getReason()).isEqualTo("sold");
    assertThat(copy.getBody().getStatus()).isEqualTo(409);
    assertThat(copy.getHeaders().isEmpty()).isTrue();
  }

  @Test
  void jdkClientErrorsRoundTrip() {
    assertRoundTrips(ConnectException.class, () -> callJdkClient(server.getRefusingUri()));
    assertRoundTrips(
        HttpTimeoutException.class, () -> callJdkClient(server.getUri("/unresponsive")));
    URI socketUri = URI.create(server.getUri("/403").toString().replace("http:", "ws:"));
    assertThat(
            assertRoundTrips(
                CompletionException.class,
                () ->
                    httpClient
                        .newWebSocketBuilder()
                        .header("Authorization", CREDENTIAL)
                        .buildAsync(socketUri, new WebSocket.Listener() {})
                        .join()))
        .hasCauseInstanceOf(WebSocketHandshakeException.class);
  }

  private static void callRestClient(URI uri, Class<?> bodyType) {
    RestClient.builder()
        .requestFactory(new JdkClientHttpRequestFactory(httpClient))
        .build()
        .get()
        .uri(uri)
        .headers(headers -> headers.setBearerAuth(CREDENTIAL))
        .retrieve()
        .body(bodyType);
  }

  private static void callWebClient(URI uri) {
    WebClient.builder()
        .clientConnector(new JdkClientHttpConnector(httpClient))
        .build()
        .get()
        .uri(uri)
        .header("Authorization", "Token " + CREDENTIAL)
        .header("X-Api-Key", CREDENTIAL)
        .cookie("session", CREDENTIAL)
        .retrieve()
        .bodyToMono(String.class)
        .block();
  }

  private static void callJdkClient(URI uri) throws IOException, InterruptedException {
    Duration timeout = Duration.ofMillis(uri.getPath().equals("/unresponsive") ? 100 : 60_000);
    httpClient.send(
        HttpRequest.newBuilder(uri).header("Authorization", CREDENTIAL).timeout(timeout).build(),
        HttpResponse.BodyHandlers.discarding());
  }
}
