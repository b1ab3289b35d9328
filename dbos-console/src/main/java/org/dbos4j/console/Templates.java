package org.dbos4j.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import module java.base;

import freemarker.template.Configuration;
import freemarker.template.TemplateBooleanModel;
import freemarker.template.TemplateException;
import freemarker.template.TemplateExceptionHandler;
import freemarker.template.TemplateMethodModelEx;
import freemarker.template.TemplateModel;
import freemarker.template.utility.DeepUnwrap;
import org.dbos4j.QueueLimits;
import org.dbos4j.StoredValue;
import org.dbos4j.WorkflowInfo;
import org.jspecify.annotations.Nullable;

/// Renders views as HTML. Templates with the extension `.ftlh` escape every value.
final class Templates {
  private final Configuration engine = new Configuration(Configuration.VERSION_2_3_34);

  Templates(boolean readOnly) {
    engine.setClassForTemplateLoading(Templates.class, "");
    engine.setTemplateUpdateDelayMilliseconds(Long.MAX_VALUE);
    engine.setLocalizedLookup(false);
    engine.setLocale(Locale.US);
    engine.setDefaultEncoding(UTF_8.name());
    engine.setURLEscapingCharset(UTF_8.name());
    engine.setTemplateExceptionHandler(TemplateExceptionHandler.RETHROW_HANDLER);
    engine.setLogTemplateExceptions(false);
    engine.addAutoInclude("parts.ftlh");
    engine.setSharedVariable(
        "writable", readOnly ? TemplateBooleanModel.FALSE : TemplateBooleanModel.TRUE);
    defineFunction("formatRelativeTime", Instant.class, Formats::formatRelativeTime);
    defineFunction("formatTimestamp", Instant.class, Formats::formatTimestamp);
    defineFunction("formatDuration", Duration.class, Formats::formatDuration);
    defineFunction("formatElapsedTime", WorkflowInfo.class, Formats::formatElapsedTime);
    defineFunction("formatSeconds", Duration.class, Formats::formatSeconds);
    defineFunction("toLimitMap", QueueLimits.class, Templates::toMap);
    defineFunction("formatJson", StoredValue.class, Formats::formatJson);
  }

  Response render(int status, View view) {
    StringWriter html = new StringWriter();
    try {
      engine.getTemplate(view.template() + ".ftlh").process(view.model(), html);
    } catch (IOException | TemplateException e) {
      throw new IllegalStateException("Cannot render template " + view.template(), e);
    }
    return new Response(status, "text/html", html.toString());
  }

  /// FreeMarker cannot read a record's component if another method shares its name.
  private static Map<String, @Nullable Object> toMap(QueueLimits limits) {
    Map<String, @Nullable Object> limitsByName = new HashMap<>();
    limitsByName.put("concurrency", limits.concurrency());
    limitsByName.put("workerConcurrency", limits.workerConcurrency());
    limitsByName.put("keyConcurrency", limits.keyConcurrency());
    limitsByName.put("rate", limits.rate());
    limitsByName.put("keyRate", limits.keyRate());
    return limitsByName;
  }

  private <T> void defineFunction(String name, Class<T> type, Function<T, Object> function) {
    TemplateMethodModelEx method =
        arguments ->
            function.apply(type.cast(DeepUnwrap.unwrap((TemplateModel) arguments.getFirst())));
    engine.setSharedVariable(name, method);
  }
}
