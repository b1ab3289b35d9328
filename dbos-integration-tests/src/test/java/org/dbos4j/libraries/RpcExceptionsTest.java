package org.dbos4j.libraries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.libraries.ExceptionAssertions.CREDENTIAL;
import static org.dbos4j.libraries.ExceptionAssertions.assertRoundTrips;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import io.grpc.stub.ServerCalls;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;

/// The exceptions of the AWS SDK and of gRPC.
class RpcExceptionsTest {
  private static final String DYNAMODB_ERROR =
      """
      {"__type":"com.amazonaws.dynamodb.v20120810#ConditionalCheckFailedException",\
      "message":"The conditional request failed","Item":{"id":{"S":"order-7"}}}\
      """;

  private static final Metadata.Key<String> AUTHORIZATION =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

  private static final Metadata.Key<String> REASON =
      Metadata.Key.of("reason", Metadata.ASCII_STRING_MARSHALLER);

  private static final MethodDescriptor<InputStream, InputStream> CHARGE =
      MethodDescriptor.newBuilder(new StreamMarshaller(), new StreamMarshaller())
          .setType(MethodDescriptor.MethodType.UNARY)
          .setFullMethodName("Payments/Charge")
          .build();

  static {
    // Netty's native transport would make the JVM warn about restricted methods.
    System.setProperty("io.grpc.netty.shaded.io.netty.transport.noNative", "true");
  }

  private static final class StreamMarshaller implements MethodDescriptor.Marshaller<InputStream> {
    @Override
    public InputStream stream(InputStream value) {
      return value;
    }

    @Override
    public InputStream parse(InputStream stream) {
      return InputStream.nullInputStream();
    }
  }

  @Test
  void awsErrorsKeepStatusErrorCodeAndCause() throws IOException {
    try (ErrorServer server = new ErrorServer(DYNAMODB_ERROR)) {
      var copy =
          assertRoundTrips(
              ConditionalCheckFailedException.class, () -> putItem(server.getUri("/400")));
      assertThat(copy.statusCode()).isEqualTo(400);
      assertThat(copy.requestId()).isEqualTo("request-1");
      assertThat(copy.awsErrorDetails().errorCode()).isEqualTo("ConditionalCheckFailedException");
      assertThat(copy.awsErrorDetails().rawResponse().asUtf8String()).isEqualTo(DYNAMODB_ERROR);
      assertThat(copy.isThrottlingException()).isFalse();

      assertThat(assertRoundTrips(SdkClientException.class, () -> putItem(server.getRefusingUri())))
          .hasRootCauseInstanceOf(ConnectException.class);
    }
  }

  @Test
  void grpcErrorKeepsStatusAndTrailers() throws IOException {
    Metadata trailers = new Metadata();
    trailers.put(REASON, "CARD_EXPIRED");
    Status status = Status.FAILED_PRECONDITION.withDescription("expired");
    Server server =
        NettyServerBuilder.forAddress(new InetSocketAddress(ErrorServer.ADDRESS, 0))
            .addService(
                ServerServiceDefinition.builder("Payments")
                    .addMethod(
                        CHARGE,
                        ServerCalls.asyncUnaryCall(
                            (_, response) -> response.onError(status.asException(trailers))))
                    .build())
            .build()
            .start();
    try {
      var copy = assertRoundTrips(StatusRuntimeException.class, () -> charge(server.getPort()));
      assertThat(copy.getStatus().getCode()).isEqualTo(Status.Code.FAILED_PRECONDITION);
      assertThat(Status.fromThrowable(copy).getDescription()).isEqualTo("expired");
      assertThat(copy.getTrailers().get(REASON)).isEqualTo("CARD_EXPIRED");
    } finally {
      server.shutdownNow();
    }
  }

  @Test
  void grpcTransportErrorKeepsStatusAndCause() throws IOException {
    try (ErrorServer server = new ErrorServer("")) {
      var copy =
          assertRoundTrips(
              StatusRuntimeException.class, () -> charge(server.getRefusingUri().getPort()));
      assertThat(copy.getStatus().getCode()).isEqualTo(Status.Code.UNAVAILABLE);
      assertThat(copy.getStatus().getCause())
          .isSameAs(copy.getCause())
          .isInstanceOf(ConnectException.class);
    }
  }

  @Test
  void grpcMetadataWithCredentialIsDropped() {
    var copy =
        assertRoundTrips(
            StatusRuntimeException.class,
            () -> {
              throw Status.UNAUTHENTICATED.asRuntimeException(createRequestHeaders());
            });
    assertThat(copy.getStatus()).isSameAs(Status.UNAUTHENTICATED);
    assertThat(copy.getTrailers()).isNull();
  }

  /// The client takes no setting from the environment, so it contacts only `endpoint`.
  private static void putItem(URI endpoint) {
    try (DynamoDbClient client =
        DynamoDbClient.builder()
            .endpointOverride(endpoint)
            .endpointDiscoveryEnabled(false)
            .region(Region.US_EAST_1)
            .defaultsMode(DefaultsMode.STANDARD)
            .credentialsProvider(
                StaticCredentialsProvider.create(
                    AwsSessionCredentials.create(CREDENTIAL, CREDENTIAL, CREDENTIAL)))
            .httpClientBuilder(
                UrlConnectionHttpClient.builder()
                    .proxyConfiguration(proxy ->
                        proxy.useEnvironmentVariablesValues(false).useSystemPropertyValues(false)))
            .overrideConfiguration(config ->
                config
                    .defaultProfileFile(ProfileFile.aggregator().build())
                    .retryStrategy(AwsRetryStrategy.doNotRetry()))
            .build()) {
      client.putItem(request ->
          request.tableName("orders").item(Map.of("id", AttributeValue.fromS("order-7"))));
    }
  }

  private static void charge(int port) {
    ManagedChannel channel =
        NettyChannelBuilder.forAddress(new InetSocketAddress(ErrorServer.ADDRESS, port))
            .usePlaintext()
            .intercept(MetadataUtils.newAttachHeadersInterceptor(createRequestHeaders()))
            .build();
    try {
      ClientCalls.blockingUnaryCall(
          channel, CHARGE, CallOptions.DEFAULT, InputStream.nullInputStream());
    } finally {
      channel.shutdownNow();
    }
  }

  private static Metadata createRequestHeaders() {
    Metadata headers = new Metadata();
    headers.put(AUTHORIZATION, "Bearer " + CREDENTIAL);
    return headers;
  }
}
