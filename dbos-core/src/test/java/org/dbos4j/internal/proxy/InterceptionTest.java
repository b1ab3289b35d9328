package org.dbos4j.internal.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.dbos4j.DBOSException;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.internal.proxy.other.Elsewhere;
import org.junit.jupiter.api.Test;

class InterceptionTest {
  private final List<String> calls = new ArrayList<>();

  private <T> T register(Class<T> type) {
    DurableClass<T> durable = DurableClass.of(type);
    T instance = durable.construct();
    durable.bind(
        instance,
        (method, args) -> {
          calls.add(method.getName());
          return method.invokeOriginal(instance, args);
        });
    return instance;
  }

  static class Plain extends Elsewhere.ProtectedStep {
    @Workflow
    public String run() {
      return all(true, (byte) 1, 'c', (short) 2, 3, 4L, 5f, 6d, "x", "y") + twice(4);
    }

    @Step
    String all(boolean z, byte b, char c, short s, int i, long l, float f, double d, String... v) {
      return List.of(z, b, c, s, i, l, f, d, List.of(v)).toString();
    }

    @Step(name = "double")
    protected long twice(long value) {
      return 2 * value;
    }

    @Workflow(name = "failing")
    void fail(Exception e) throws Exception {
      throw e;
    }
  }

  @Test
  void interceptsCallsThroughThis() {
    Plain plain = register(Plain.class);
    assertThat(plain.run()).isEqualTo("[true, 1, c, 2, 3, 4, 5.0, 6.0, [x, y]]8");
    assertThat(plain.callInherited()).isEqualTo("inherited");
    assertThat(calls).containsExactly("Plain.run", "all", "double", "inherited");
  }

  @Test
  void exceptionsPassUnwrappedEvenIfUndeclared() {
    IOException failure = new IOException();
    assertThatThrownBy(() -> register(Plain.class).fail(failure)).isSameAs(failure);

    DurableClass<Plain> durable = DurableClass.of(Plain.class);
    Plain plain = durable.construct();
    durable.bind(
        plain,
        (method, args) -> {
          throw failure;
        });
    assertThatThrownBy(plain::run).isSameAs(failure);
  }

  static class Base<T> {
    @Workflow
    public T echo(T value) {
      return value;
    }

    @Step
    public Map<? extends T, List<? super T>[]> nested(T[] values) {
      return Map.of();
    }

    @Step
    public T overridden(T value) {
      return value;
    }

    public String handle(String input) {
      return input;
    }
  }

  interface Handler<T> {
    @Step
    T handle(T input);

    @Step
    default String greet() {
      return "hello";
    }
  }

  interface LoudHandler extends Handler<String> {
    @Override
    default String greet() {
      return "HELLO";
    }
  }

  public static class Middle<U> extends Base<U> {}

  public static class Sub extends Middle<String> implements LoudHandler {
    Map<? extends String, List<? super String>[]> expected;

    @Override
    public String overridden(String value) {
      return super.overridden(value) + "!";
    }
  }

  @Test
  void inheritedAnnotationsCountAndBridgesInterceptOnce() {
    Sub sub = register(Sub.class);
    Base<String> base = sub;
    Handler<String> handler = sub;
    assertThat(List.of(sub.echo("a"), sub.overridden("b"), base.overridden("c")))
        .containsExactly("a", "b!", "c!");
    assertThat(List.of(sub.handle("d"), handler.handle("e"), handler.greet()))
        .containsExactly("d", "e", "HELLO");
    assertThat(calls)
        .containsExactly("Sub.echo", "overridden", "overridden", "handle", "handle", "greet");
  }

  @Test
  void typesAreResolvedAgainstTheRegisteredClass() throws Exception {
    DurableClass<Sub> durable = DurableClass.of(Sub.class);
    assertThat(durable.getMethods())
        .extracting(DurableMethod::getName)
        .containsExactly("greet", "handle", "nested", "overridden", "Sub.echo");
    DurableMethod nested = durable.getMethods().get(2);
    var expected = Sub.class.getDeclaredField("expected").getGenericType();
    assertThat(nested.getIndex()).isEqualTo(2);
    assertThat(nested.getParameterTypes()).containsExactly(String[].class);
    assertThat(nested.getReturnType()).isEqualTo(expected).hasSameHashCodeAs(expected);
    assertThat(durable.getSubclass().getMethod("nested", Object[].class).getGenericReturnType())
        .isEqualTo(nested.getReturnType());
  }

  @Retention(RetentionPolicy.RUNTIME)
  @interface Rich {
    int[] numbers() default {1, 2};

    TimeUnit unit() default TimeUnit.DAYS;

    Class<?>[] types() default {void.class, String[].class};

    Step nested() default @Step(name = "inner");
  }

  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.TYPE_USE)
  @interface Used {}

  @Rich
  static class Bean<T extends Number & Comparable<T>> {
    @Rich(numbers = {})
    Bean(@Rich(unit = TimeUnit.HOURS) List<@Used T> values, @Used String label) {}

    @Rich
    @Step(retryOn = IOException.class)
    protected @Used List<String> load(@Rich Map<String, int[]> keys) throws IOException {
      return List.of();
    }
  }

  @Test
  void theSubclassLooksLikeTheClassToAContainer() throws Exception {
    Class<?> subclass = DurableClass.of(Bean.class).getSubclass();
    assertThat(subclass.getDeclaredAnnotations()).isEqualTo(Bean.class.getDeclaredAnnotations());

    Constructor<?> original = Bean.class.getDeclaredConstructors()[0];
    Constructor<?> mirror = subclass.getDeclaredConstructors()[0];
    assertThat(mirror.getAnnotations()).isEqualTo(original.getAnnotations());
    assertThat(mirror.getParameterAnnotations()).isDeepEqualTo(original.getParameterAnnotations());
    assertThat(mirror.getParameters()).extracting("name").containsExactly("values", "label");
    assertThat(List.of(mirror.getAnnotatedParameterTypes()))
        .hasToString(List.of(original.getAnnotatedParameterTypes()).toString());

    Method method = Bean.class.getDeclaredMethod("load", Map.class);
    Method override = subclass.getDeclaredMethod("load", Map.class);
    assertThat(override.getAnnotations()).isEqualTo(method.getAnnotations());
    assertThat(override.getAnnotatedReturnType()).isEqualTo(method.getAnnotatedReturnType());
    assertThat(override.toGenericString().replace("$DBOS", "")).isEqualTo(method.toGenericString());
  }

  static class Eager {
    Eager() {
      warmUp();
    }

    @Step
    void warmUp() {}
  }

  @Test
  void objectIsBoundOnceAndRejectsCallsBefore() {
    assertThatThrownBy(() -> DurableClass.of(Eager.class).construct())
        .isInstanceOf(DBOSException.class)
        .hasMessageContainingAll("Eager.warmUp()", "constructor");
    Plain plain = register(Plain.class);
    assertThatThrownBy(() -> DurableClass.of(Plain.class).bind(plain, (method, args) -> null))
        .hasMessageContaining("already registered");
  }

  @Test
  void findsTheClassOfAnInstance() {
    assertThat(DurableClass.ofInstance(register(Sub.class))).isSameAs(DurableClass.of(Sub.class));
    assertThatThrownBy(() -> DurableClass.ofInstance(new Sub())).hasMessageContaining("`new`");
    assertThat(DurableClass.hasDurableMethods(Middle.class)).isTrue();
    assertThat(DurableClass.hasDurableMethods(InterceptionTest.class)).isFalse();
  }

  static class Contended extends Plain {}

  @Test
  void racingThreadsShareOneSubclass() {
    assertThat(
            IntStream.range(0, 16)
                .parallel()
                .mapToObj(i -> DurableClass.of(Contended.class))
                .distinct())
        .hasSize(1);
  }
}
