package org.dbos4j.internal.engine;

import static java.util.Objects.requireNonNull;

import module java.base;

import org.dbos4j.Action;
import org.dbos4j.Call;
import org.dbos4j.DBOSException;
import org.dbos4j.Recurring;
import org.dbos4j.Step;
import org.dbos4j.StepAdvice;
import org.dbos4j.StepTransaction;
import org.dbos4j.internal.codec.DiscardedResult;
import org.dbos4j.internal.execution.operation.StepExecutor;
import org.dbos4j.internal.execution.operation.WorkflowOperations;
import org.dbos4j.internal.model.request.Invocation;
import org.dbos4j.internal.model.request.RetryPolicy;
import org.dbos4j.internal.model.request.ScheduleDefinition;
import org.dbos4j.internal.model.request.StartOptions;
import org.dbos4j.internal.model.request.StepDefinition;
import org.dbos4j.internal.model.request.WorkflowDefinition;
import org.dbos4j.internal.proxy.DurableClass;
import org.dbos4j.internal.proxy.DurableMethod;
import org.dbos4j.internal.proxy.InvocationRecorder;
import org.dbos4j.internal.schedule.ScheduleService;
import org.dbos4j.internal.util.Preconditions;
import org.jspecify.annotations.Nullable;

/// The registered objects of one instance. It intercepts the calls of their annotated methods.
public final class WorkflowRegistry {
  /// What an annotated method is bound to.
  private sealed interface Binding {}

  private record StepBinding(StepDefinition step) implements Binding {}

  private record WorkflowBinding(WorkflowRegistry registry, WorkflowDefinition workflow)
      implements Binding {}

  private record StepCode(Object target, DurableMethod method, StepDefinition step)
      implements StepAdvice.Code {
    @Override
    public @Nullable Object run(@Nullable Object[] arguments) throws Throwable {
      return method.invokeOriginal(target, arguments);
    }

    @Override
    public @Nullable Object transact(StepTransaction.Body body) throws Throwable {
      return WorkflowOperations.runContainerTransaction(step, body);
    }
  }

  private final Supplier<WorkflowOperations> operations;
  private final Map<String, WorkflowDefinition> definitions = new LinkedHashMap<>();
  private final List<ScheduleDefinition> schedules = new ArrayList<>();
  private volatile StepAdvice advice = (_, _, arguments, code) -> code.run(arguments);
  private UnaryOperator<String> placeholders = UnaryOperator.identity();

  /// @param operations throws until the instance is launched
  public WorkflowRegistry(Supplier<WorkflowOperations> operations) {
    this.operations = operations;
  }

  Collection<WorkflowDefinition> getDefinitions() {
    return definitions.values();
  }

  public @Nullable WorkflowDefinition findDefinition(String name) {
    return definitions.get(name);
  }

  /// The schedules that annotations declare.
  List<ScheduleDefinition> getSchedules() {
    return schedules;
  }

  StepAdvice getAdvice() {
    return advice;
  }

  public void setAdvice(StepAdvice advice) {
    this.advice = advice;
  }

  public void setPlaceholderResolver(UnaryOperator<String> resolver) {
    placeholders = resolver;
  }

  /// Records the one workflow call that `lambda` makes.
  public static Invocation capture(
      WorkflowOperations operations, Call<?, ?> lambda, StartOptions options) {
    return toInvocation(
        operations,
        InvocationRecorder.capture(lambda::call, /* returnsValue= */ true),
        options,
        null);
  }

  /// The handle of an action has no value, whatever the workflow returns.
  public static Invocation capture(
      WorkflowOperations operations, Action<?> lambda, StartOptions options) {
    return toInvocation(
        operations,
        InvocationRecorder.capture(
            () -> {
              lambda.run();
              return null;
            },
            /* returnsValue= */ false),
        options,
        lambda);
  }

  private static Invocation toInvocation(
      WorkflowOperations operations,
      InvocationRecorder.RecordedCall call,
      StartOptions options,
      @Nullable Action<?> action) {
    WorkflowBinding binding = (WorkflowBinding) call.target();
    WorkflowDefinition workflow = binding.workflow;
    if (binding.registry.operations.get() != operations) {
      throw new DBOSException(
          "The workflow " + workflow.name() + " is registered with another DBOS instance.");
    }
    return new Invocation(
        workflow.name(),
        operations.getCodec().encodeArguments(call.args(), workflow.parameterTypes()),
        action == null
            ? workflow.returnType()
            : DiscardedResult.selectResultType(action, workflow.name(), workflow.returnType()),
        workflow.loader(),
        options);
  }

  /// @param instanceName distinguishes several objects of one class
  public <T> void register(DurableClass<T> type, T object, @Nullable String instanceName) {
    type.checkFields(object);
    checkRecurringMethods(type);
    Binding[] bindings = new Binding[type.getMethods().size()];
    Map<String, WorkflowDefinition> newDefinitions = new LinkedHashMap<>();
    List<ScheduleDefinition> newSchedules = new ArrayList<>();
    for (DurableMethod method : type.getMethods()) {
      try {
        Step step = method.getStep();
        if (step != null) {
          bindings[method.getIndex()] =
              new StepBinding(
                  new StepDefinition(
                      method.getName(), method.getReturnType(), RetryPolicy.of(step)));
          continue;
        }
        WorkflowDefinition workflow = defineWorkflow(type, object, method, instanceName);
        newDefinitions.put(workflow.name(), workflow);
        bindings[method.getIndex()] = new WorkflowBinding(this, workflow);
        Recurring recurring = method.getMethod().getAnnotation(Recurring.class);
        if (recurring != null
            && !placeholders.apply(recurring.cron()).strip().equals(Recurring.DISABLED)) {
          newSchedules.add(ScheduleService.define(recurring, workflow, placeholders));
        }
      } catch (DBOSException e) {
        throw new DBOSException(method + " cannot be registered. " + e.getMessage(), e);
      }
    }
    type.bind(
        object,
        (method, arguments) -> intercept(object, method, bindings[method.getIndex()], arguments));
    definitions.putAll(newDefinitions);
    schedules.addAll(newSchedules);
  }

  private static void checkRecurringMethods(DurableClass<?> type) {
    for (Class<?> owner = type.getType(); owner != null; owner = owner.getSuperclass()) {
      for (Method method : owner.getDeclaredMethods()) {
        if (method.isAnnotationPresent(Recurring.class)
            && !method.isBridge()
            && type.getMethods().stream()
                .noneMatch(each -> each.getWorkflow() != null && each.getMethod().equals(method))) {
          throw new DBOSException(
              "%s.%s is @Recurring, so it must be a @Workflow, and not be overridden."
                  .formatted(owner.getSimpleName(), method.getName()));
        }
      }
    }
  }

  private WorkflowDefinition defineWorkflow(
      DurableClass<?> type, Object object, DurableMethod method, @Nullable String instanceName) {
    String name =
        Preconditions.checkName(
            "The workflow's name",
            instanceName == null ? method.getName() : method.getName() + "@" + instanceName);
    if (definitions.containsKey(name)) {
      throw new DBOSException(
          "The name '"
              + name
              + "' is taken. Give each object an instance name with registerNamed, or the workflow another name.");
    }
    int maxCrashes =
        Preconditions.checkAtLeastOne(
            "maxCrashes", requireNonNull(method.getWorkflow()).maxCrashes());
    return new WorkflowDefinition(
        name,
        method.getParameterTypes(),
        method.getReturnType(),
        maxCrashes,
        type.getType().getClassLoader(),
        arguments -> method.invokeOriginal(object, arguments));
  }

  private @Nullable Object intercept(
      Object object, DurableMethod method, Binding binding, @Nullable Object[] arguments) {
    InvocationRecorder recorder = InvocationRecorder.getCurrent();
    if (recorder != null) {
      return recorder.record(binding, method, arguments);
    }
    return switch (binding) {
      case StepBinding(StepDefinition step) ->
          StepExecutor.execute(
              step,
              arguments,
              () ->
                  advice.around(
                      object, method.getMethod(), arguments, new StepCode(object, method, step)));
      case WorkflowBinding _ -> {
        WorkflowOperations launched = operations.get();
        Invocation call =
            toInvocation(
                launched,
                new InvocationRecorder.RecordedCall(binding, arguments),
                StartOptions.DEFAULT,
                null);
        // The caller blocks for the result, so its transaction could never commit the start.
        yield launched
            .<@Nullable Object>start(call, /* mayJoinTransaction= */ false)
            .getResultOrRethrow();
      }
    };
  }
}
