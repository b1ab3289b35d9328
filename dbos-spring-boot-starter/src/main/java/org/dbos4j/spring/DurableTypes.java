package org.dbos4j.spring;

import module java.base;

import java.lang.annotation.Annotation;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSException;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils.MethodFilter;

/// Reflection on classes that have `@Workflow` or `@Step` methods.
final class DurableTypes {
  private static final ClassValue<Boolean> ANNOTATED =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          try {
            return AnnotationUtils.isCandidateClass(type, List.of(Workflow.class, Step.class))
                && !type.getName().startsWith("org.springframework.")
                && !(findMethods(type, Workflow.class).isEmpty()
                    && findMethods(type, Step.class).isEmpty());
          } catch (IllegalStateException | NoClassDefFoundError _) {
            return false; // A method signature refers to a missing optional dependency.
          }
        }
      };

  private DurableTypes() {}

  static boolean isAnnotated(Class<?> type) {
    return ANNOTATED.get(type);
  }

  /// Returns the methods of `type` that declare or inherit `annotation`.
  static Set<Method> findMethods(Class<?> type, Class<? extends Annotation> annotation) {
    MethodFilter filter = method -> AnnotatedElementUtils.hasAnnotation(method, annotation);
    return MethodIntrospector.selectMethods(type, filter);
  }

  /// Returns the user class if `object` is an instance of its durable subclass, otherwise null.
  static @Nullable Class<?> findUserClass(Object object) {
    Class<?> generated = ClassUtils.getUserClass(object);
    Class<?> userClass = generated.getSuperclass();
    try {
      return userClass != null && DBOS.durableSubclass(userClass) == generated ? userClass : null;
    } catch (DBOSException _) {
      return null; // The superclass has no durable subclass.
    }
  }
}
