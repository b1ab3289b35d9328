package org.dbos4j.internal.jdbc;

import module java.base;

import org.dbos4j.internal.util.Resources;

/// The named statements and fragments of a `.sql` resource.
///
/// | Syntax | Meaning |
/// |---|---|
/// | `-- name: x` or `-- name: x(a, b)` | Begins a statement or a fragment |
/// | `${x}` or `${x(1, 2)}` | Inserts a parameter, or a fragment of this file or an imported one |
/// | `--#if flag`, `--#else`, `--#end` | Includes lines depending on a flag |
///
/// Comment lines are not sent. Each statement is sent with a comment that names it, such as
/// `ClaimTasks.claim`, so it can be recognized in `pg_stat_activity` and in the server's log.
public final class SqlFile {
  private record Section(List<String> parameters, List<String> lines) {}

  private static final String HEADER = "-- name: ";
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{(.*?)}");
  private static final Pattern SEPARATOR = Pattern.compile("[(,)] ?");

  private final String fileName;
  private final Map<String, Section> sections = new HashMap<>();
  private final Map<String, SqlTemplate> statements = new ConcurrentHashMap<>();

  private SqlFile(String fileName) {
    this.fileName = fileName;
  }

  /// Loads the resource that has the simple name of `owner` and is in the same package.
  public static SqlFile load(Class<?> owner, SqlFile... imports) {
    return parse(
        owner.getSimpleName(), Resources.readText(owner, owner.getSimpleName() + ".sql"), imports);
  }

  static SqlFile parse(String fileName, String text, SqlFile... imports) {
    SqlFile file = new SqlFile(fileName);
    for (SqlFile imported : imports) {
      file.sections.putAll(imported.sections);
    }
    List<String> lines = new ArrayList<>();
    for (String line : text.lines().toList()) {
      String content = line.strip();
      if (content.startsWith(HEADER)) {
        List<String> signature = splitCall(content.substring(HEADER.length()));
        lines = new ArrayList<>();
        file.sections.put(
            signature.getFirst(), new Section(signature.subList(1, signature.size()), lines));
      } else if (content.startsWith("--#")) {
        lines.add(content);
      } else if (!content.isEmpty() && !content.startsWith("--")) {
        lines.add(line);
      }
    }
    return file;
  }

  /// The names whose value is true.
  public static Set<String> getEnabled(Map<String, Boolean> flags) {
    return flags.keySet().stream().filter(flags::get).collect(Collectors.toSet());
  }

  /// The statement with no flag set.
  public BoundStatement bind(String name) {
    return statements.computeIfAbsent(name, this::getStatement).bind();
  }

  /// Renders a statement each time, so callers keep the result.
  public SqlTemplate getStatement(String name, String... flags) {
    return getStatement(name, Set.of(flags));
  }

  public SqlTemplate getStatement(String name, Set<String> flags, String... arguments) {
    return new SqlTemplate("/* " + fileName + "." + name + " */ " + render(name, flags, arguments));
  }

  /// The text of a fragment. The `arguments` are SQL, never a user's text.
  public String render(String name, Set<String> flags, String... arguments) {
    Section section = sections.get(name);
    if (section == null || section.parameters.size() != arguments.length) {
      throw new IllegalArgumentException(
          fileName + ".sql has no section " + name + " with " + arguments.length + " parameters");
    }
    return REFERENCE
        .matcher(selectLines(section.lines, flags))
        .replaceAll(reference ->
            Matcher.quoteReplacement(
                resolve(reference.group(1), section.parameters, arguments, flags)));
  }

  private String resolve(
      String reference, List<String> parameters, String[] arguments, Set<String> flags) {
    if (parameters.contains(reference)) {
      return arguments[parameters.indexOf(reference)];
    }
    List<String> call = splitCall(reference);
    return render(call.getFirst(), flags, call.subList(1, call.size()).toArray(String[]::new));
  }

  private static String selectLines(List<String> lines, Set<String> flags) {
    StringJoiner text = new StringJoiner("\n");
    Deque<Boolean> conditions = new ArrayDeque<>();
    for (String line : lines) {
      if (line.startsWith("--#if ")) {
        conditions.push(flags.contains(line.substring("--#if ".length())));
      } else if (line.equals("--#else")) {
        conditions.push(!conditions.pop());
      } else if (line.equals("--#end")) {
        conditions.pop();
      } else if (!conditions.contains(false)) {
        text.add(line);
      }
    }
    return text.toString();
  }

  private static List<String> splitCall(String call) {
    return List.of(SEPARATOR.split(call));
  }
}
