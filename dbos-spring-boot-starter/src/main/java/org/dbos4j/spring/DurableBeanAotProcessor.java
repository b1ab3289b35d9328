package org.dbos4j.spring;

import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.stream.Stream;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSException;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.generate.GenerationContext;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.aot.BeanInstanceSupplier;
import org.springframework.beans.factory.aot.BeanRegistrationAotContribution;
import org.springframework.beans.factory.aot.BeanRegistrationAotProcessor;
import org.springframework.beans.factory.aot.BeanRegistrationCode;
import org.springframework.beans.factory.aot.BeanRegistrationCodeFragmentsDecorator;
import org.springframework.beans.factory.support.RegisteredBean;
import org.springframework.context.aot.AbstractAotProcessor;
import org.springframework.javapoet.CodeBlock;
import org.springframework.util.ClassUtils;

/// Makes the code that AOT processing generates instantiate durable subclasses, which exist only at
/// run time. It is public for that code, and is not for applications.
public final class DurableBeanAotProcessor implements BeanRegistrationAotProcessor {
  DurableBeanAotProcessor() {}

  /// Whether this context is being processed at build time, and will create no application beans.
  static boolean isProcessing() {
    return Boolean.getBoolean(AbstractAotProcessor.AOT_PROCESSING);
  }

  @Override
  public @Nullable BeanRegistrationAotContribution processAheadOfTime(RegisteredBean bean) {
    Class<?> type = bean.getBeanClass();
    if (!DurableTypes.isAnnotated(type)
        || !(bean.resolveInstantiationDescriptor().executable()
            instanceof Constructor<?> constructor)) {
      return null;
    }
    if (ClassUtils.getUserClass(type) != type) {
      throw new DBOSException(
          "The bean '%s' has workflows or steps, so AOT processing requires it to be a @Component or a @Configuration(proxyBeanMethods = false)."
              .formatted(bean.getBeanName()));
    }
    // Class names, because a parameter's type may be inaccessible to the generated code.
    CodeBlock arguments =
        Stream.concat(
                Stream.of(CodeBlock.of("$T.class", type)),
                Arrays.stream(constructor.getParameterTypes())
                    .map(parameter -> CodeBlock.of("$S", parameter.getName())))
            .collect(CodeBlock.joining(", "));
    return BeanRegistrationAotContribution.withCustomCodeFragments(fragments ->
        new BeanRegistrationCodeFragmentsDecorator(fragments) {
          @Override
          public CodeBlock generateInstanceSupplierCode(
              GenerationContext context, BeanRegistrationCode code, boolean allowShortcut) {
            return CodeBlock.of("$T.createSupplier($L)", DurableBeanAotProcessor.class, arguments);
          }
        });
  }

  /// Supplies the durable subclass of `type`, with the constructor that has these parameter types.
  public static <T> BeanInstanceSupplier<T> createSupplier(
      Class<T> type, String... parameterTypeNames) {
    Class<?>[] parameterTypes =
        Arrays.stream(parameterTypeNames)
            .map(name -> ClassUtils.resolveClassName(name, type.getClassLoader()))
            .toArray(Class<?>[]::new);
    return BeanInstanceSupplier.<T>forConstructor(parameterTypes)
        .withGenerator((bean, arguments) -> {
          bean.getBeanFactory()
              .getBean(DurableBeanPostProcessor.class)
              .markSubclassed(bean.getBeanName());
          return BeanUtils.instantiateClass(
              DBOS.durableSubclass(type).getDeclaredConstructor(parameterTypes),
              arguments.toArray());
        });
  }
}
