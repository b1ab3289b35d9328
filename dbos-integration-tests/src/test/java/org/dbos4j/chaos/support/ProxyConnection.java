package org.dbos4j.chaos.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// One connection through a [FaultInjectingProxy], relayed message by message.
public final class ProxyConnection {
  /// What a pooler sends when it loses its server connection after forwarding a commit.
  private static final byte[] FATAL_ERROR =
      "SFATAL\0VFATAL\0CXX000\0MThe server connection is closed\0\0".getBytes(UTF_8);

  private interface MessageFilter {
    byte[] apply(byte type, byte[] body) throws IOException;
  }

  private final FaultInjectingProxy proxy;
  private final Socket client;
  private final Socket server;
  private final DataOutputStream clientOutput;
  private final Map<String, String> preparedStatements = new HashMap<>();
  private final List<String> transactionStatements = new ArrayList<>();
  private volatile long stalledUntilNanos = System.nanoTime();
  private volatile boolean isListening;

  ProxyConnection(FaultInjectingProxy proxy, Socket client, Socket server) throws IOException {
    this.proxy = proxy;
    this.client = client;
    this.server = server;
    clientOutput = new DataOutputStream(new BufferedOutputStream(client.getOutputStream()));
    client.setTcpNoDelay(true);
    server.setTcpNoDelay(true);
  }

  void start() {
    proxy.connections.add(this);
    FaultInjectingProxy.startDaemonThread(() -> relay(client, server, this::filterRequest));
    FaultInjectingProxy.startDaemonThread(() -> relay(server, client, this::filterReply));
  }

  boolean isListening() {
    return isListening;
  }

  public void stall(Duration duration) {
    stalledUntilNanos = System.nanoTime() + duration.toNanos();
  }

  private void relay(Socket source, Socket destination, MessageFilter filter) {
    try {
      var in = new DataInputStream(new BufferedInputStream(source.getInputStream()));
      var out =
          destination == client
              ? clientOutput
              : new DataOutputStream(new BufferedOutputStream(destination.getOutputStream()));
      if (source == client) {
        writeBody(out, readBody(in)); // The startup message has no type.
        out.flush();
      }
      while (true) {
        int type = in.read();
        while (stalledUntilNanos - System.nanoTime() > 0 && !destination.isClosed()) {
          Thread.sleep(10);
        }
        if (type < 0) {
          break;
        }
        byte[] body = filter.apply((byte) type, readBody(in));
        out.write(type);
        writeBody(out, body);
        if (in.available() == 0) {
          out.flush();
        }
      }
      if (source == client) {
        // The server executes what it has received, and then closes the connection.
        server.shutdownOutput();
        return;
      }
    } catch (IOException | InterruptedException _) {
      // One side has disconnected, so close the other.
    }
    close();
  }

  private static byte[] readBody(DataInputStream in) throws IOException {
    byte[] body = new byte[in.readInt() - 4];
    in.readFully(body);
    return body;
  }

  private static void writeBody(DataOutputStream out, byte[] body) throws IOException {
    out.writeInt(body.length + 4);
    out.write(body);
  }

  /// A Parse message holds a statement's name and text; Bind holds a portal name and a statement
  /// name.
  private synchronized byte[] filterRequest(byte type, byte[] body) {
    if (type != 'P' && type != 'B') {
      return body;
    }
    int firstEnd = findTerminator(body, 0);
    int secondEnd = findTerminator(body, firstEnd + 1);
    String text = new String(body, firstEnd + 1, secondEnd - firstEnd - 1, UTF_8);
    if (type == 'B') {
      String statement = preparedStatements.getOrDefault(text, "").strip();
      if (statement.startsWith("BEGIN")) {
        transactionStatements.clear();
      }
      transactionStatements.add(statement);
      return body;
    }
    isListening |= text.startsWith("LISTEN");
    preparedStatements.put(new String(body, 0, firstEnd, UTF_8), text);
    ByteArrayOutputStream rewritten = new ByteArrayOutputStream();
    rewritten.write(body, 0, firstEnd + 1);
    rewritten.writeBytes(proxy.rewrite.apply(text).getBytes(UTF_8));
    rewritten.write(body, secondEnd, body.length - secondEnd);
    return rewritten.toByteArray();
  }

  private synchronized byte[] filterReply(byte type, byte[] body) throws IOException {
    boolean committed = type == 'C' && new String(body, UTF_8).equals("COMMIT\0");
    if (committed && proxy.dropsCommitReply.test(transactionStatements)) {
      if (proxy.lostReplyCount.incrementAndGet() % 2 == 0) {
        clientOutput.write('E');
        writeBody(clientOutput, FATAL_ERROR);
        clientOutput.flush();
      }
      throw new IOException("The reply to COMMIT is lost");
    }
    return body;
  }

  private static int findTerminator(byte[] body, int from) {
    int end = from;
    while (body[end] != 0) {
      end++;
    }
    return end;
  }

  public void close() {
    proxy.connections.remove(this);
    try (client) {
      server.close();
    } catch (IOException _) {
      // Nothing more can be done with a socket that fails to close.
    }
  }
}
